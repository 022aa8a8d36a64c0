#pragma once

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// The first of a rank's nearest GPUs, which a single NIC is chosen for; null if it has none.
const PlacedGpu* nearest_gpu(const Placement& rank);

/// Fills in the NICs of `ranks`, whose CPUs and GPUs are set: for each, one of those nearest
/// to its GPU (or CPUs), with loads as even as can be, then with the most bandwidth.
void pick_nics(const Topology& topology, const NodeGpus& node, std::span<const Seat> seats,
               const PlanOptions& options, std::span<Placement> ranks);

}  // namespace rankfit
