#include "core/order/nodes/node_order.hpp"

#include <algorithm>

#include "core/order/nodes/node_search.hpp"

namespace rankfit::order {
namespace {

NodeLoad load_on_network(const NodeJob& job, const std::vector<std::int64_t>& distances,
                         std::span<const int> host_of) {
  const HostTree& hosts = job.hosts;
  NodeLoad all{.bytes_meeting_at = std::vector<std::int64_t>(hosts.levels() + 1, 0)};
  all.load.cost = Cost{job.traffic.inside_bytes} * distances.front();
  std::vector<std::int64_t> node_bytes(job.nodes(), 0);
  job.traffic.between.for_each_pair([&](int node, int peer, std::int64_t bytes) {
    const int level = hosts.meeting_level(host_of[node], host_of[peer]);
    all.bytes_meeting_at[level] += bytes;
    all.load.cost += Cost{bytes} * distances[level + 1];
    all.load.inter_node_bytes += bytes;
    node_bytes[node] += bytes;
    node_bytes[peer] += bytes;
  });
  all.load.worst_node_bytes = std::ranges::max(node_bytes);

  for (std::size_t axis = 0; axis < job.mesh.axes.size(); ++axis) {
    std::vector<int>& spanning = all.spanning.emplace_back(hosts.levels(), 0);
    for (const NodeGroup& group : job.traffic.groups[axis]) {
      int levels = 0;
      for (const int node : group.nodes)
        levels = std::max(levels, hosts.meeting_level(host_of[group.nodes.front()], host_of[node]));
      for (int level = 0; level < levels; ++level) spanning[level] += group.count;
    }
    if (job.mesh.axes[axis].is_kept && !spanning.empty()) all.split += spanning.front();
  }
  return all;
}

}  // namespace

NodeOrder order_nodes(const NodeJob& job, std::vector<std::int64_t> distances, MapOptions options) {
  // Any one host has an address as long as all the others'.
  distances = SlotTree(job.hosts.slots_on(identity(1)), std::move(distances)).distances();
  std::vector<NodeGroup> kept;
  for (std::size_t axis = 0; axis < job.mesh.axes.size(); ++axis) {
    const std::vector<NodeGroup>& groups = job.traffic.groups[axis];
    if (job.mesh.axes[axis].is_kept) kept.insert(kept.end(), groups.begin(), groups.end());
  }
  options.minimize_total = true;  // No order changes a node's bytes.
  std::vector<int> given = identity(job.nodes());
  std::vector<int> found =
      search_hosts(job.traffic.between, std::move(kept), job.hosts, distances, options);
  const NodeLoad before = load_on_network(job, distances, given);
  const NodeLoad after = load_on_network(job, distances, found);
  if (std::pair(after.split, after.load.cost) >= std::pair(before.split, before.load.cost))
    return {std::move(given), before, before, std::move(distances)};
  return {std::move(found), before, after, std::move(distances)};
}

std::vector<std::string> hosts_in_order(const NodeJob& job, const NodeOrder& order) {
  std::vector<std::string> names;
  names.reserve(order.host_of.size());
  for (const int host : order.host_of) names.push_back(job.hosts.names()[host]);
  return names;
}

std::vector<std::string> hosts_left_out(const NodeJob& job, const NodeOrder& order) {
  std::vector<bool> is_used(job.hosts.size(), false);
  for (const int host : order.host_of) is_used[host] = true;
  std::vector<std::string> names;
  for (int host = 0; host < job.hosts.size(); ++host) {
    if (!is_used[host]) names.push_back(job.hosts.names()[host]);
  }
  return names;
}

std::vector<int> slots_of_ranks(std::span<const int> host_of, int ranks_per_node) {
  std::vector<int> slots;
  slots.reserve(host_of.size() * ranks_per_node);
  for (const int host : host_of) {
    for (int local = 0; local < ranks_per_node; ++local)
      slots.push_back(host * ranks_per_node + local);
  }
  return slots;
}

}  // namespace rankfit::order
