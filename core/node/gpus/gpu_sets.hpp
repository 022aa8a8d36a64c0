#pragma once

#include <rankfit/topology.hpp>

#include "core/matching/problem.hpp"
#include "core/node/binding.hpp"

namespace rankfit {

struct GpuSetProblem {
  Classes ranks;               ///< groups of alike ranks
  CostTable costs;             ///< from each group to each GPU: cost_of() and tie_cost()
  std::vector<int> set_size;   ///< of each group
  std::vector<int> positions;  ///< where not all GPUs are needed, the first in this order are taken
  bool distance_first = true;  ///< whether distance counts for more than links
  std::vector<int> tiers;      ///< see mig_tiers()
};

/// The one chooser of several GPUs a rank, for picks and plans. Loads are as even as can be, and
/// with `distance_first` the distances are the least; a matching makes both exact. Among such
/// choices it looks for the sets with the best SetScore. The ranks of a group take their sets in
/// PCI order.
std::vector<GpuSet> choose_gpu_sets(const Topology& topology, std::span<const Gpu> gpus,
                                    const GpuSetProblem& problem);

}  // namespace rankfit
