#include "core/order/nodes/spare_hosts.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

namespace rankfit::order {
namespace {

/// What the hosts below a switch can take of the job.
struct Room {
  int hosts = 0;
  int groups = 0;
  /// The lowest level at which one switch below has all the room that the job can use.
  int fitting_level = most_switch_levels;
};

using DomainSizes = std::unordered_map<int, int>;

/// How many groups of this size the job can keep inside domains.
int most_groups(const DomainSizes& domains, int nodes, int group_size) {
  int groups = 0;
  for (const auto& domain : domains) groups += domain.second / group_size;
  return std::min(groups, nodes / group_size);
}

std::vector<int> roomiest_first(const HostTree& hosts, const DomainSizes& domains, int nodes,
                                int group_size) {
  const int wanted_groups = most_groups(domains, nodes, group_size);
  std::vector<int> sorted = identity(hosts.size());
  std::unordered_map<int, Room> rooms;
  for (const auto& [domain, size] : domains) rooms[domain] = {size, size / group_size};
  for (int level = 0;; ++level) {
    for (auto& entry : rooms) {
      Room& room = entry.second;
      if (room.hosts >= nodes && room.groups >= wanted_groups)
        room.fitting_level = std::min(room.fitting_level, level);
    }
    std::vector<std::tuple<int, int, int, int>> keys;
    for (int host = 0; host < hosts.size(); ++host) {
      const Room& room = rooms.at(hosts.switch_at(level, host));
      keys.emplace_back(room.fitting_level, -room.groups, -room.hosts,
                        hosts.switch_at(level, host));
    }
    std::ranges::stable_sort(sorted, {}, [&](int host) { return keys[host]; });
    if (level + 1 == hosts.levels()) return sorted;
    std::unordered_map<int, Room> parents;
    for (const int host : sorted) {
      const auto child = rooms.extract(hosts.switch_at(level, host));
      if (!child) continue;
      Room& parent = parents[hosts.switch_at(level + 1, host)];
      parent.hosts += child.mapped().hosts;
      parent.groups += child.mapped().groups;
      parent.fitting_level = std::min(parent.fitting_level, child.mapped().fitting_level);
    }
    rooms = std::move(parents);
  }
}

}  // namespace

std::vector<int> candidate_hosts(const HostTree& hosts, int nodes,
                                 const std::set<int>& group_sizes) {
  if (hosts.levels() == 0) return identity(nodes);
  DomainSizes domains;  // as far as the job can use them
  for (int host = 0; host < hosts.size(); ++host) {
    int& size = domains[hosts.switch_at(0, host)];
    size = std::min(size + 1, nodes);
  }
  std::map<int, int> wanted_groups{{1, 2 * nodes}};  // by their size
  for (const int size : group_sizes) {
    if (const int groups = most_groups(domains, nodes, size); groups > 0)
      wanted_groups[size] = groups;
  }
  const std::vector<int> sorted =
      roomiest_first(hosts, domains, nodes, wanted_groups.rbegin()->first);
  std::vector<int> chosen;
  for (auto host = sorted.begin(); host != sorted.end(); ++host) {
    const auto domain = domains.extract(hosts.switch_at(0, *host));
    const auto is_useful = [&](const auto& wanted) {
      return wanted.second > 0 && domain.mapped() >= wanted.first;
    };
    if (!domain || std::ranges::none_of(wanted_groups, is_useful)) continue;
    chosen.insert(chosen.end(), host, host + domain.mapped());
    for (auto& [size, groups] : wanted_groups) groups -= domain.mapped() / size;
  }
  return chosen;
}

}  // namespace rankfit::order
