#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "backends/topology_source/sysfs/parts.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

std::string node_file(int node, std::string_view name) {
  return fmt::format("sys/devices/system/node/node{}/{}", node, name);
}

/// The file has a column for each online node, whatever their numbers.
NearestNode nearest_with_cpus(const Tree& tree, int id, const std::vector<NumaNode>& nodes) {
  const std::string row = tree.text(node_file(id, "distance")).value_or("");
  const std::vector<std::string_view> distances = split(row, ' ');
  NearestNode nearest;
  if (distances.size() != nodes.size()) return nearest;
  for (std::size_t column = 0; column < nodes.size(); ++column) {
    const auto distance = parse_integer<unsigned>(distances[column]);
    if (distance && !nodes[column].cpus.empty()) nearest.consider(nodes[column].id, *distance);
  }
  return nearest;
}

/// What the firmware gives as the node's bandwidth from the nearest CPUs, or 0.
unsigned read_bandwidth(const Tree& tree, int id) {
  // access1 counts only CPUs as initiators, and kernels before 5.10 lack it.
  auto mbps = tree.number(node_file(id, "access1/initiators/read_bandwidth"));
  if (!mbps) mbps = tree.number(node_file(id, "access0/initiators/read_bandwidth"));
  return std::max(0, mbps.value_or(0));
}

/// Linux shows HBM, CXL, persistent and GPU memory alike as nodes without CPUs.
MemoryKind kind_of_cpuless_node(const Tree& tree, int id, const NearestNode& nearest) {
  constexpr unsigned xeon_max_hbm = 13;
  constexpr unsigned xeon_phi_mcdram = 31;
  // A GPU's memory is fast too, but far from the CPUs.
  if (!nearest.node() || nearest.distance() > xeon_phi_mcdram) return MemoryKind::special;
  const auto measured =
      memory_kind_by_bandwidth(read_bandwidth(tree, id), read_bandwidth(tree, *nearest.node()));
  const bool fast =
      measured ? measured == MemoryKind::high_bandwidth
               : nearest.distance() == xeon_max_hbm || nearest.distance() == xeon_phi_mcdram;
  return fast ? MemoryKind::high_bandwidth : MemoryKind::special;
}

}  // namespace

std::vector<NumaNode> read_nodes(const Tree& tree, const CpuSet& online) {
  const std::vector<int> ids = tree.numbered("sys/devices/system/node", "node");
  if (ids.empty()) return {{0, online}};  // a kernel without NUMA
  // A machine's only node must have memory.
  const auto with_memory =
      ids.size() > 1 ? tree.cpu_list("sys/devices/system/node/has_memory") : std::nullopt;
  std::vector<NumaNode> nodes;
  for (const int id : ids) {
    auto cpus = tree.cpu_list(node_file(id, "cpulist"));
    if (!cpus) cpus = tree.cpu_mask(node_file(id, "cpumap"));
    nodes.push_back(
        {id, cpus.value_or(CpuSet()) & online, !with_memory || with_memory->contains(id)});
  }
  std::map<CpuSet, int> lowest;  // of the nodes with the same CPUs
  for (NumaNode& node : nodes) {
    if (!node.cpus.empty()) {
      const int first = lowest.emplace(node.cpus, node.id).first->second;
      if (first == node.id) continue;
      node.memory =
          memory_kind_by_bandwidth(read_bandwidth(tree, node.id), read_bandwidth(tree, first))
              .value_or(MemoryKind::ordinary);
      continue;
    }
    const NearestNode nearest = nearest_with_cpus(tree, node.id, nodes);
    node.nearest = nearest.node();
    if (node.has_memory) node.memory = kind_of_cpuless_node(tree, node.id, nearest);
  }
  return nodes;
}

}  // namespace rankfit::sysfs
