#pragma once

// What the ranks' measurements say about the job.

#include <optional>

#include "core/measure/trial.hpp"

namespace rankfit {

/// Of several rounds, in GB/s. Of five or more, the range leaves out the slowest and the fastest.
struct Spread {
  double median = 0;
  double low = 0;
  double high = 0;
};

Spread spread_of(Rounds rounds);

struct MeasuredRate {
  Probe probe = Probe::memory;
  bool is_of_slowest_rank = false;  ///< else it is the mean of the ranks
  std::array<Spread, 2> spreads;    ///< by binding
  /// How much faster the planned binding is, as a fraction; nothing if that is within the noise.
  std::optional<double> gain;
};

struct Measurement {
  std::vector<MeasuredRate> rates;
  bool changes_binding = false;
  std::vector<RankMeasurement> ranks;
  std::vector<Finding> findings;
};

/// `ranks` are in ascending order.
Measurement judge_measurements(std::vector<RankMeasurement> ranks);

/// "memory", "to GPU" or "from GPU".
std::string_view to_string(Probe probe);

}  // namespace rankfit
