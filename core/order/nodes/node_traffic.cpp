#include "core/order/nodes/node_traffic.hpp"

#include <limits>

#include "base/fail.hpp"
#include "core/order/load.hpp"

namespace rankfit::order {
namespace {

/// Groups that lie alike: on the same nodes, with the same number of ranks on each.
struct GroupLayout {
  NodeGroup group;
  std::vector<int> ranks_on;
};

std::vector<GroupLayout> layouts_of(const MeshAxis& axis, int ranks, int ranks_per_node) {
  std::vector<GroupLayout> layouts;
  GroupLayout next;
  for (int block = 0; block < ranks; block += axis.size * axis.stride) {
    for (int first = block; first < block + axis.stride; ++first) {
      next.group.nodes.clear();
      next.ranks_on.clear();
      for (int member = 0; member < axis.size; ++member) {
        const int node = (first + member * axis.stride) / ranks_per_node;
        if (member == 0 || node != next.group.nodes.back()) {
          next.group.nodes.push_back(node);
          next.ranks_on.push_back(0);
        }
        ++next.ranks_on.back();
      }
      if (next.group.nodes.size() == 1) continue;
      if (!layouts.empty() && layouts.back().group.nodes == next.group.nodes &&
          layouts.back().ranks_on == next.ranks_on) {
        ++layouts.back().group.count;
      } else {
        layouts.push_back(next);
      }
    }
  }
  return layouts;
}

/// What a rank sends each other rank of its group in an all-to-all, rounded up.
std::int64_t bytes_for_each(const MeshAxis& axis) {
  return (axis.bytes + axis.size - 2) / (axis.size - 1);
}

Cost total_bytes(const MeshAxis& axis, int ranks) {
  if (axis.exchange() == Exchange::ring) return Cost{axis.bytes} * ranks;
  if (axis.exchange() == Exchange::chain) return 2 * Cost{axis.bytes} * (ranks - ranks / axis.size);
  return Cost{bytes_for_each(axis)} * (axis.size - 1) * ranks;
}

void add_flows(const MeshAxis& axis, const GroupLayout& layout, std::vector<Flow>& flows) {
  const std::vector<int>& nodes = layout.group.nodes;
  const auto add = [&](std::size_t one, std::size_t other, std::int64_t bytes) {
    if (flows.size() == most_pairs) refuse("the traffic is past the limit of {} pairs", most_pairs);
    flows.push_back({nodes[one], nodes[other], bytes * layout.group.count});
  };
  for (std::size_t one = 0; one < nodes.size(); ++one) {
    if (axis.exchange() == Exchange::ring) {
      add(one, (one + 1) % nodes.size(), axis.bytes);
    } else if (axis.exchange() == Exchange::chain) {
      if (one > 0) add(one - 1, one, 2 * axis.bytes);
    } else {
      for (std::size_t other = 0; other < one; ++other)
        add(other, one, 2 * bytes_for_each(axis) * layout.ranks_on[one] * layout.ranks_on[other]);
    }
  }
}

}  // namespace

NodeTraffic node_traffic_of(const Mesh& mesh, int ranks_per_node) {
  NodeTraffic traffic;
  std::vector<Flow> flows;
  Cost total = 0;
  for (const MeshAxis& axis : mesh.axes) {
    std::vector<NodeGroup>& groups = traffic.groups.emplace_back();
    if (axis.size == 1) continue;
    total += total_bytes(axis, mesh.ranks);
    if (total > std::numeric_limits<std::int64_t>::max())
      refuse("the traffic adds up past the limit of 2^63 bytes");
    for (GroupLayout& layout : layouts_of(axis, mesh.ranks, ranks_per_node)) {
      add_flows(axis, layout, flows);
      groups.push_back(std::move(layout.group));
    }
  }
  traffic.between = Traffic(mesh.ranks / ranks_per_node, flows);
  traffic.inside_bytes = static_cast<std::int64_t>(total) - traffic.between.total_bytes();
  return traffic;
}

NodeTraffic node_traffic_of(const Traffic& ranks, int ranks_per_node) {
  std::vector<int> node_of(ranks.ranks());
  for (int rank = 0; int& node : node_of) node = rank++ / ranks_per_node;
  NodeTraffic traffic{ranks.between(node_of, ranks.ranks() / ranks_per_node)};
  traffic.inside_bytes = ranks.total_bytes() - traffic.between.total_bytes();
  return traffic;
}

}  // namespace rankfit::order
