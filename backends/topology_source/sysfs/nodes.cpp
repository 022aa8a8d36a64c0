#include <fmt/format.h>

#include "backends/topology_source/sysfs/parts.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

std::string node_file(int node, std::string_view name) {
  return fmt::format("sys/devices/system/node/node{}/{}", node, name);
}

/// The file has a column for each online node, whatever their numbers.
std::optional<int> nearest_with_cpus(const Tree& tree, int id, const std::vector<NumaNode>& nodes) {
  const std::string row = tree.text(node_file(id, "distance")).value_or("");
  const std::vector<std::string_view> distances = split(row, ' ');
  if (distances.size() != nodes.size()) return std::nullopt;
  NearestNode nearest;
  for (std::size_t column = 0; column < nodes.size(); ++column) {
    const auto distance = parse_integer<unsigned>(distances[column]);
    if (distance && !nodes[column].cpus.empty()) nearest.consider(nodes[column].id, *distance);
  }
  return nearest.node();
}

}  // namespace

std::vector<NumaNode> read_nodes(const Tree& tree, const CpuSet& online) {
  const std::vector<int> ids = tree.numbered("sys/devices/system/node", "node");
  if (ids.empty()) return {{0, online}};  // a kernel without NUMA
  const auto with_memory = tree.cpu_list("sys/devices/system/node/has_memory");
  std::vector<NumaNode> nodes;
  for (const int id : ids) {
    auto cpus = tree.cpu_list(node_file(id, "cpulist"));
    if (!cpus) cpus = tree.cpu_mask(node_file(id, "cpumap"));
    nodes.push_back(
        {id, cpus.value_or(CpuSet()) & online, !with_memory || with_memory->contains(id)});
  }
  for (NumaNode& node : nodes) {
    if (node.cpus.empty()) node.nearest = nearest_with_cpus(tree, node.id, nodes);
  }
  return nodes;
}

}  // namespace rankfit::sysfs
