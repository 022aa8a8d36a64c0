#pragma once

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// Plans `pool` for ranks that are already running: seat i suits the GPUs that rank i sees and its
/// cpuset. Ranks that came with disjoint masks keep at least as many cores as those had.
std::vector<Seat> divide(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                         std::span<const RankFacts> ranks, const PlanOptions& options);

}  // namespace rankfit
