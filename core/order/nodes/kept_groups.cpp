#include "core/order/nodes/kept_groups.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace rankfit::order {
namespace {

constexpr int no_domain = -1;

/// Gives nodes their domains, group by group, while there is room.
class Packing {
 public:
  Packing(const Level& domains, const Arrangement& wanted)
      : domains_(domains),
        wanted_(groups_of_ranks(domains, wanted)),
        domain_of_(wanted.size(), no_domain) {
    for (const Range domain : domains.groups) room_.push_back(domain.size);
  }

  /// Takes groups of one size. Those that can stay where they are go first.
  void place(std::span<const NodeGroup> groups) {
    for (const NodeGroup& group : groups) {
      const int first = wanted_[group.nodes.front()];
      if (std::ranges::all_of(group.nodes, [&](int node) { return wanted_[node] == first; }))
        try_to_put(group.nodes, first);
    }
    std::set<int> open = with_room_for(static_cast<int>(groups.front().nodes.size()));
    for (const NodeGroup& group : groups) {
      const auto placed = std::ranges::find_if(
          group.nodes, [&](int node) { return domain_of_[node] != no_domain; });
      if (placed != group.nodes.end()) {
        try_to_put(group.nodes, domain_of_[*placed]);
      } else {
        put_near(group.nodes, open);
      }
    }
  }

  /// Places the remaining nodes singly.
  [[nodiscard]] Arrangement arrangement() && {
    const std::vector<int> nodes = identity(static_cast<int>(domain_of_.size()));
    for (const int node : nodes) try_to_put(std::span(&node, 1), wanted_[node]);
    std::set<int> open = with_room_for(1);
    Arrangement node_at(nodes.size());
    std::vector<int> filled(room_.size(), 0);
    for (const int node : nodes) {
      if (domain_of_[node] == no_domain) put_near(std::span(&node, 1), open);
      node_at[domains_.groups[domain_of_[node]].first + filled[domain_of_[node]]++] = node;
    }
    return node_at;
  }

 private:
  [[nodiscard]] std::set<int> with_room_for(int nodes) const {
    std::set<int> open;
    for (int domain = 0; domain < domains_.count(); ++domain) {
      if (room_[domain] >= nodes) open.insert(open.end(), domain);
    }
    return open;
  }

  bool try_to_put(std::span<const int> nodes, int domain) {
    int needed = 0;
    for (const int node : nodes) {
      if (domain_of_[node] != no_domain && domain_of_[node] != domain) return false;
      needed += domain_of_[node] == no_domain ? 1 : 0;
    }
    if (needed > room_[domain]) return false;
    room_[domain] -= needed;
    for (const int node : nodes) domain_of_[node] = domain;
    return true;
  }

  /// Domains are numbered along the tree, so the nearest number is near in the network too.
  void put_near(std::span<const int> nodes, std::set<int>& open) {
    const int home = wanted_[nodes[nodes.size() / 2]];
    while (!open.empty()) {
      auto next = open.lower_bound(home);
      if (next == open.end() || (next != open.begin() && home - *std::prev(next) < *next - home))
        --next;
      if (try_to_put(nodes, *next)) return;
      open.erase(next);
    }
  }

  const Level& domains_;
  std::vector<int> wanted_;
  std::vector<int> domain_of_;
  std::vector<int> room_;
};

}  // namespace

KeptGroups::KeptGroups(std::vector<NodeGroup> groups, const Level& domains)
    : domains_(domains), groups_of_(domains.group_of.size()) {
  const int largest = std::ranges::max(domains.groups, {}, &Range::size).size;
  std::map<std::vector<int>, int> counts;
  for (NodeGroup& group : groups) {
    if (std::ssize(group.nodes) <= largest) counts[std::move(group.nodes)] += group.count;
  }
  for (const auto& [nodes, count] : counts) groups_.push_back({nodes, count});
  std::ranges::stable_sort(groups_, std::greater(), [](const NodeGroup& group) {
    return std::pair(group.nodes.size(), group.count);
  });
  for (int index = 0; const NodeGroup& group : groups_) {
    for (const int node : group.nodes) groups_of_[node].push_back(index);
    ++index;
  }
}

bool KeptGroups::is_split(int group, std::span<const int> position_of) const {
  const std::vector<int>& nodes = groups_[group].nodes;
  const Range home = domains_.around(position_of[nodes.front()]);
  return !std::ranges::all_of(nodes, [&](int node) { return home.contains(position_of[node]); });
}

int KeptGroups::count_split(const Arrangement& node_at) const {
  const std::vector<int> position_of = inverse(node_at);
  int split = 0;
  for (int index = 0; const NodeGroup& group : groups_)
    split += is_split(index++, position_of) ? group.count : 0;
  return split;
}

Arrangement KeptGroups::packed(const Arrangement& wanted) const {
  std::vector<std::span<const NodeGroup>> by_size;
  for (auto first = groups_.begin(); first != groups_.end(); first += std::ssize(by_size.back())) {
    by_size.emplace_back(first, std::find_if(first, groups_.end(), [&](const NodeGroup& group) {
                           return group.nodes.size() != first->nodes.size();
                         }));
  }
  const auto pack = [&] {
    Packing packing(domains_, wanted);
    for (const std::span<const NodeGroup> groups : by_size) packing.place(groups);
    return std::move(packing).arrangement();
  };
  Arrangement largest_first = pack();
  // Where the groups of two axes cross, the small ones may be worth more.
  std::ranges::reverse(by_size);
  Arrangement smallest_first = pack();
  return count_split(smallest_first) < count_split(largest_first) ? smallest_first : largest_first;
}

}  // namespace rankfit::order
