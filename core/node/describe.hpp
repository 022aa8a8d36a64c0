#pragma once

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// Turns a node's seats into placements, with NICs; ranks are numbered as the seats are. If the
/// CPUs were `planned`, a rank with one GPU is local only when all of its CPUs are.
Plan describe(const Topology& topology, const NodeGpus& node, std::span<const Seat> seats,
              const PlanOptions& options, bool planned);

}  // namespace rankfit
