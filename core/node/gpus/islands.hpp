#pragma once

// An island is as many GPUs as links connect, directly or through one another.

#include <optional>

#include "core/matching/matching_network.hpp"
#include "core/node/gpus/gpu_sets.hpp"

namespace rankfit {

/// The rate of their link, which is 0 for a MIG instance even if the topology takes it for whole.
inline int mbps_between(const Topology& topology, const Gpu& one, const Gpu& other) {
  return one.mig || other.mig ? 0 : topology.link_mbps(one.id, other.id);
}

/// The islands that these GPUs form among themselves.
Classes islands_of(const Topology& topology, std::span<const Gpu> gpus);

/// A set for each rank, grown along the links inside the smallest island that has room for it. It
/// takes polynomial time, and may not be the best. Nothing where links tell no two sets apart.
std::optional<std::vector<GpuSet>> proposal_by_links(const Topology& topology,
                                                     std::span<const Gpu> gpus,
                                                     const GpuSetProblem& problem,
                                                     std::span<const LoadRange> ranges);

}  // namespace rankfit
