#pragma once

#include "core/node/claims.hpp"
#include "core/node/pool.hpp"

namespace rankfit {

/// CPUs that a rank stays inside, and whose ranks get equal shares.
struct Region {
  CpuSet cpus;
  Units units;
};

/// The NUMA domains of `pool`: joined where a rank may span them, and cut where cpusets differ.
std::vector<Region> find_regions(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                                 std::span<const Claim> claims, bool span_all, Grain grain);

}  // namespace rankfit
