// What the job has on a node and does not use.

#include <fmt/format.h>

#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

/// Fewer idle cores than ranks are only what equal shares leave over.
void check_idle_cores(const PlacedNode& node, Faults& faults) {
  CpuSet taken;
  for (const Placement& rank : node.ranks) taken |= rank.cpus;
  if (node.stage == Stage::picked || taken.includes(node.pool)) return;
  const auto cores = std::ssize(node.topology().cores_of(node.pool));
  const auto idle = cores - std::ssize(node.topology().cores_of(taken & node.pool));
  if (idle < node.size()) return;
  faults.add({"idle-cores", node.all_ranks(),
              fmt::format("{} of the node's {} usable cores idle", idle, cores), true});
}

void check_idle_gpus(const PlacedNode& node, Faults& faults) {
  const auto idle = std::ssize(node.gpus) - std::ssize(gpu_loads(node.ranks));
  if (idle <= 0) return;
  faults.add({"idle-gpus", node.all_ranks(),
              fmt::format("{} of the node's {} GPUs idle", idle, node.gpus.size()), true});
}

void check_partial_node(const PlacedNode& node, Faults& faults) {
  const int on_node = node.request.ranks[0].process.launcher_local_size.value_or(0);
  if (on_node <= node.size()) return;
  faults.add({"partial-node", node.all_ranks(),
              fmt::format("the node has {} of the job's ranks, but only {} took part; the others "
                          "may take the same GPUs",
                          on_node, node.size()),
              true});
}

}  // namespace

void check_use(const PlacedNode& node, Faults& faults) {
  check_idle_cores(node, faults);
  check_idle_gpus(node, faults);
  check_partial_node(node, faults);
}

}  // namespace rankfit
