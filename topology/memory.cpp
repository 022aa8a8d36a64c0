#include <algorithm>
#include <rankfit/topology.hpp>
#include <set>
#include <vector>

namespace rankfit {
namespace {

/// The CPUs that a node's memory is beside: its own, else those of its nearest node.
const CpuSet& cpus_beside(const NumaNode& node, const std::vector<NumaNode>& nodes) {
  if (!node.cpus.empty() || !node.nearest) return node.cpus;
  const auto nearest = std::ranges::lower_bound(nodes, *node.nearest, {}, &NumaNode::id);
  return nearest != nodes.end() && nearest->id == node.nearest ? nearest->cpus : node.cpus;
}

/// The nodes of one kind beside `cpus`. Ordinary memory without CPUs of its own is beside none,
/// because it may be a GPU's or on CXL where the source does not say.
std::vector<const NumaNode*> nodes_beside(const CpuSet& cpus, MemoryKind kind,
                                          const std::vector<NumaNode>& nodes) {
  std::vector<const NumaNode*> found;
  for (const NumaNode& node : nodes) {
    if (!node.has_memory || node.memory != kind) continue;
    const CpuSet& beside = kind == MemoryKind::ordinary ? node.cpus : cpus_beside(node, nodes);
    if (beside.intersects(cpus)) found.push_back(&node);
  }
  return found;
}

/// Drops the nodes that serve more CPUs than others do, such as one for the whole machine.
void keep_most_local(std::vector<const NumaNode*>& nodes) {
  if (nodes.empty()) return;
  const auto width = [](const NumaNode* node) { return node->cpus.size(); };
  const int least = width(std::ranges::min(nodes, {}, width));
  std::erase_if(nodes, [&](const NumaNode* node) { return width(node) > least; });
}

}  // namespace

std::vector<int> Topology::memory_of(const CpuSet& cpus) const {
  const std::vector<NumaNode>& nodes = facts().numa_nodes;
  std::set<int> ids;
  for (const NumaDomain& domain : domains()) {
    if (!domain.cpus.intersects(cpus)) continue;
    auto found = nodes_beside(domain.cpus, MemoryKind::ordinary, nodes);
    keep_most_local(found);
    if (found.empty()) found = nodes_beside(domain.cpus, MemoryKind::high_bandwidth, nodes);
    for (const CpuSet& package : packages()) {
      if (!found.empty()) break;
      if (package.intersects(domain.cpus)) {
        found = nodes_beside(package, MemoryKind::ordinary, nodes);
      }
    }
    if (found.empty()) found = nodes_beside(this->cpus(), MemoryKind::ordinary, nodes);
    for (const NumaNode* node : found) ids.insert(node->id);
  }
  return {ids.begin(), ids.end()};
}

std::vector<int> Topology::hbm_of(const CpuSet& cpus) const {
  std::vector<int> ids;
  for (const NumaNode* node : nodes_beside(cpus, MemoryKind::high_bandwidth, facts().numa_nodes)) {
    ids.push_back(node->id);
  }
  return ids;
}

}  // namespace rankfit
