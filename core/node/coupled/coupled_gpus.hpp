#pragma once

#include "core/node/coupled/homes.hpp"
#include "core/node/coupled/single_gpu_ranks.hpp"
#include "core/node/cpus/gpu_options.hpp"

namespace rankfit {

/// Chooses the GPUs of ranks that ask for different numbers of cores, so that the most can be
/// local. A search proposes a home for each rank, and a matching gives it a GPU there. It borrows
/// the problem.
class CoupledGpus {
 public:
  /// Whether the ranks with GPUs differ in their cores, some take just one, and none is confined.
  static bool applies_to(const CpuProblem& problem);

  explicit CoupledGpus(const CpuProblem& problem);

  /// For flexible ranks of `share` units each, where a core counts as `units_per_core`.
  [[nodiscard]] GpuOptions options(int share, int units_per_core = 1) const;

 private:
  void find_homes();
  void find_load_ranges();
  [[nodiscard]] Homes homes_for(int share, int units_per_core, std::vector<int>& kinds) const;
  [[nodiscard]] HomeCounts counts_of(const Homes& homes, std::span<const int> kinds,
                                     std::span<const int> gpus) const;
  [[nodiscard]] std::vector<int> proposed_homes(const Homes& homes,
                                                std::span<const int> kinds) const;
  [[nodiscard]] std::vector<int> exchanged_gpus(const Homes& homes,
                                                std::span<const int> kinds) const;

  const CpuProblem& problem_;
  std::vector<Binding> picked_;  // with even loads, and the final GPUs of ranks that take several
  SingleGpuRanks ranks_;
  std::vector<int> home_of_;  // of each GPU
  Homes homes_;               // in cores, and without sizes
};

}  // namespace rankfit
