#pragma once

#include "core/node/pool.hpp"

namespace rankfit {

struct Shortfall {
  CpuSet* cpus = nullptr;          ///< the rank's, which grow
  int missing = 0;                 ///< cores
  int home_core = 0;               ///< nearness is measured from here
  const CpuSet* cpuset = nullptr;  ///< as in Claim
};

/// Gives each rank its missing cores out of `free`, the nearest first. All ranks draw on their own
/// NUMA node, then on their own package, before any goes further. False if there are too few.
bool spill(const Topology& topology, const CpuSet& free, std::span<Shortfall> ranks);

}  // namespace rankfit
