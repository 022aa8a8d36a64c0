#pragma once

#include "core/node/binding.hpp"
#include "core/node/gpus/node_gpus.hpp"

namespace rankfit {

/// What the CPUs in the bindings are when their GPUs are chosen.
enum class CpusAre {
  /// Those that the ranks will run on. Nearness to them counts for more than links.
  kept,
  /// All that the planner may choose from afterwards. Links count for more than nearness, and few
  /// ranks spread over the machine.
  candidates,
};

/// Gives each rank as many of the GPUs that it sees as it asks for: with loads as even as can be,
/// then as many local as can be, then as few remote. gpu_sets.hpp has the rules for several a rank.
void pick_gpus(const Topology& topology, const NodeGpus& node, std::span<Binding> bindings,
               CpusAre cpus = CpusAre::kept);

}  // namespace rankfit
