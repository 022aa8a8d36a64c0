#pragma once

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// Gives each seat `per_rank` of the GPUs that its rank sees, for the CPUs that it has: with loads
/// as even as can be, then as many local as can be, then as few remote.
void pick_gpus(const Topology& topology, const NodeGpus& node, int per_rank, std::span<Seat> seats);

}  // namespace rankfit
