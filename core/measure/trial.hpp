#pragma once

// What each rank measures for `show --measure`, and what it reports.

#include <array>
#include <rankfit/audit.hpp>
#include <span>
#include <string>
#include <vector>

namespace rankfit {

enum class Probe { memory, to_gpu, from_gpu };
inline constexpr std::array all_probes{Probe::memory, Probe::to_gpu, Probe::from_gpu};

/// Indexes a pair of anything for the two bindings.
enum BindingIndex : std::size_t { as_bound, as_planned };

struct TrialBinding {
  std::vector<CpuSet> threads;       ///< the mask of each; both bindings have equally many
  std::vector<int> ordinals;         ///< of the GPUs to copy to and from
  bool drops_memory_policy = false;  ///< the rank's own would keep its memory far from these CPUs
};

struct Trial {
  std::array<TrialBinding, 2> bindings;
  Vendor vendor = Vendor::nvidia;
  // The rest is equal for the ranks of a node.
  int node_ranks = 1;
  bool probes_gpus = false;
  bool changes_binding = false;
};

/// A trial for each rank of a node, from where the ranks are and where rankfit would put them.
std::vector<Trial> plan_trials(std::span<const RankState> states, std::span<const Placement> now,
                               std::span<const Placement> planned);

/// The bytes that a rank allocates for one binding.
struct TrialSizes {
  std::size_t for_each_thread = 0;  ///< 0 if there is no room to measure memory
  std::size_t for_each_gpu = 0;     ///< likewise
  bool is_cut_short = false;        ///< so that caches may hold a part of it
};

/// The node's ranks together take at most a quarter of `free_bytes`.
TrialSizes sizes_for(const Trial& trial, std::size_t free_bytes);

/// Gigabytes a second in each round; empty if it was not measured.
using Rounds = std::vector<float>;

struct RankMeasurement {
  int rank = 0;
  int threads = 0;
  std::string gpu_model;
  bool changes_binding = false;
  std::array<std::array<Rounds, 2>, all_probes.size()> rates;  ///< by probe and binding
  std::vector<std::string> notes;                              ///< why some are missing

  [[nodiscard]] const Rounds& rounds(Probe probe, BindingIndex binding) const {
    return rates.at(static_cast<std::size_t>(probe)).at(binding);
  }
};

}  // namespace rankfit
