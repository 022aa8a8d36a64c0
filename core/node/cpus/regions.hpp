#pragma once

#include "core/node/cpus/planner.hpp"
#include "core/node/cpus/pool.hpp"

namespace rankfit {

/// CPUs that a rank is matched to, and stays inside.
struct Region {
  CpuSet cpus;
  Units units;      ///< of a leaf
  int parent = -1;  ///< the next larger region
};

/// The leaves are the NUMA nodes of the pool, cut where cpusets differ. Above them are the packages
/// and the whole pool, for ranks that no leaf has room for. A region comes before its parent.
struct RegionTree {
  std::vector<Region> regions;
  int leaves = 0;

  [[nodiscard]] int size() const { return static_cast<int>(regions.size()); }
  [[nodiscard]] bool is_inside(int region, int outer) const {
    while (region >= 0 && region != outer) region = regions[region].parent;
    return region == outer;
  }
};

RegionTree find_regions(const CpuProblem& problem, Grain grain);

}  // namespace rankfit
