#pragma once

#include "core/pick/node_gpus.hpp"
#include "core/seat.hpp"

namespace rankfit {

/// Fills in the NICs of `ranks`, whose CPUs and GPUs are set: for each, one of those nearest
/// to its GPU (or CPUs), with loads as even as can be, then with the most bandwidth.
void pick_nics(const Topology& topology, const NodeGpus& node, std::span<const Seat> seats,
               const PlanOptions& options, std::span<Placement> ranks);

}  // namespace rankfit
