#include "core/order/locate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace rankfit::order {
namespace {

/// The CPUs of a rank that spans several NUMA nodes are of less account than where its GPU is.
std::vector<int> cores_that_count(const Topology& topology, const Holding& rank) {
  const Gpu* gpu = rank.gpu ? topology.find_gpu(*rank.gpu) : nullptr;
  CpuSet near;
  for (const NumaDomain& domain : topology.domains()) {
    if (gpu != nullptr && topology.distance(domain.cpus, gpu->location) == Distance::local)
      near |= domain.cpus & rank.cpus;
  }
  return topology.cores_of(near.empty() ? rank.cpus : near);
}

std::string address_inside(const Topology& topology, const Holding& rank) {
  const std::vector<int> cores = cores_that_count(topology, rank);
  const auto common = [&](int Core::* object) {
    const auto of = [&](int core) { return topology.cores()[core].*object; };
    const bool is_one = !cores.empty() && std::ranges::all_of(cores, [&](int core) {
      return of(core) == of(cores.front());
    });
    return is_one ? std::to_string(of(cores.front())) : "any";
  };
  return fmt::format("{}/{}/{}", common(&Core::package), common(&Core::domain), common(&Core::l3));
}

}  // namespace

Slots locate_in_node(const Topology& topology, std::span<const Holding> ranks) {
  std::map<GpuId, int> row_of;
  const auto is_known = [&](const Holding& rank) {
    return rank.gpu && topology.find_gpu(*rank.gpu) != nullptr;
  };
  for (const Holding& rank : ranks) {
    if (is_known(rank)) row_of.try_emplace(*rank.gpu, static_cast<int>(row_of.size()));
  }
  LinkTable table(row_of.size(), std::vector(row_of.size(), 0));
  for (const auto& [one, row] : row_of) {
    for (const auto& [other, column] : row_of)
      table[row][column] = row == column ? 0 : topology.link_mbps(one, other);
  }
  Slots slots{.link_tables = {std::move(table)}};
  for (const Holding& rank : ranks) {
    slots.list.push_back({.inside = address_inside(topology, rank),
                          .link_table = 0,
                          .gpu = is_known(rank) ? row_of.at(*rank.gpu) : -1});
  }
  return slots;
}

void add_node(Slots& job, const Slots& node, const std::string& switches, const std::string& host) {
  if (job.link_tables.empty() || job.link_tables.back() != node.link_tables.front())
    job.link_tables.push_back(node.link_tables.front());
  const int table = static_cast<int>(job.link_tables.size()) - 1;
  for (const Slot& slot : node.list)
    job.list.push_back({switches, host, slot.inside, table, slot.gpu});
}

Slots in_rank_order(Slots slots, std::span<const int> ranks) {
  Slots sorted{.link_tables = std::move(slots.link_tables)};
  for (const int index : inverse(ranks)) sorted.list.push_back(std::move(slots.list[index]));
  return sorted;
}

Slots slots_of_plan(const Plan& plan, const std::vector<Host>& hosts) {
  std::unordered_map<std::string_view, std::vector<const Placement*>> ranks_on;
  for (const Placement& rank : plan.ranks) ranks_on[rank.host].push_back(&rank);
  Slots by_host;
  std::vector<int> numbers;
  // Hosts come in runs of one kind, and a run is located once.
  const MachineFacts* last_machine = nullptr;
  std::vector<Holding> last_holdings;
  Slots node;
  for (const Host& host : hosts) {
    std::vector<Holding> holdings;
    for (const Placement* rank : ranks_on[host.name]) {
      holdings.push_back({rank->cpus});
      if (!rank->gpus.empty()) holdings.back().gpu = rank->gpus.front().id;
      numbers.push_back(rank->rank);
    }
    if (holdings.empty()) continue;
    if (&host.topology.facts() != last_machine || holdings != last_holdings)
      node = locate_in_node(host.topology, holdings);
    last_machine = &host.topology.facts();
    last_holdings = std::move(holdings);
    add_node(by_host, node, "", host.name);
  }
  return in_rank_order(std::move(by_host), numbers);
}

Plan reordered_plan(const Plan& plan, std::span<const int> slot_of) {
  Plan reordered;
  std::unordered_map<std::string_view, int> ranks_so_far;
  for (const int slot : slot_of) {
    Placement rank = plan.ranks[slot];
    rank.rank = static_cast<int>(reordered.ranks.size());
    rank.local_rank = ranks_so_far[plan.ranks[slot].host]++;
    reordered.ranks.push_back(std::move(rank));
  }
  return reordered;
}

}  // namespace rankfit::order
