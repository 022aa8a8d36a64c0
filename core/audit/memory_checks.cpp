#include <algorithm>

#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

/// Memory beside the rank's CPUs: their own nodes', or that of a node without CPUs next to them.
bool is_near(const NumaNode& node, const Placement& rank) {
  if (!node.has_memory) return false;
  return node.cpus.intersects(rank.cpus) ||
         (node.cpus.empty() && node.nearest && std::ranges::count(rank.numa, *node.nearest) > 0);
}

/// An empty list of `ids` stands for all nodes.
bool has_near_memory(const Topology& topology, const Placement& rank, const std::vector<int>& ids) {
  return std::ranges::any_of(topology.facts().numa_nodes, [&](const NumaNode& node) {
    return (ids.empty() || std::ranges::count(ids, node.id) > 0) && is_near(node, rank);
  });
}

}  // namespace

void check_memory(const PlacedNode& node, Faults& faults) {
  if (node.states.empty() || node.topology().facts().numa_nodes.size() < 2) return;
  for (const Placement& rank : node.ranks) {
    const RankState& state = node.states[rank.local_rank];
    const std::vector<int>& ids =
        state.memory_nodes.empty() ? state.allowed_memory : state.memory_nodes;
    if (has_near_memory(node.topology(), rank, ids)) continue;
    const bool has_none = !has_near_memory(node.topology(), rank, state.allowed_memory);
    faults.add({"memory-remote",
                {rank.local_rank},
                has_none ? "the job has no memory on the NUMA nodes of their CPUs"
                         : "the memory policy names only NUMA nodes away from their CPUs",
                has_none});
  }
}

}  // namespace rankfit
