#pragma once

#include <mpi.h>

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>

#include "backends/recorder/mpi/job_file.hpp"

namespace rankfit::recorder {

struct Transfer {
  int peer = 0;  ///< its world rank, or negative for none
  std::int64_t sent = 0;
  std::int64_t fetched = 0;  ///< by a one-sided call
};

/// What one call moves.
struct Volume {  // NOLINT(bugprone-exception-escape): moving one transfer allocates nothing
  boost::container::small_vector<Transfer, 1> transfers;
  std::int64_t collective_bytes = 0;
};

/// What one rank has moved so far. Any thread may call it.
class Counts {
 public:
  void add(const Volume& volume);

  /// A persistent request moves its volume at each start.
  void remember(MPI_Request request, Volume volume);
  /// MPI may replace a request as it starts it, so this takes the handles before and after that.
  void start(std::span<const MPI_Request> before, std::span<const MPI_Request> after);
  void forget(MPI_Request request);

  [[nodiscard]] Part part(int own_rank) const;

 private:
  void add_locked(const Volume& volume);

  mutable std::mutex mutex_;
  std::unordered_map<int, Transfer> peers_;
  std::int64_t collective_bytes_ = 0;
  std::unordered_map<MPI_Request, Volume> persistent_;
};

}  // namespace rankfit::recorder
