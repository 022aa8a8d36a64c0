#include "core/order/job_hosts.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"
#include "core/order/request.hpp"

namespace rankfit::order {
namespace {

std::vector<HostEntry> hosts_in_list(std::string_view list) {
  std::size_t bytes_left = limits::input_bytes;
  std::vector<HostEntry> hosts;
  HostIndex seen;
  for (std::string& name :
       in_context("--nodelist", [&] { return expand_host_list(list, bytes_left); })) {
    if (seen.add(name)) hosts.push_back({std::move(name)});
  }
  return hosts;
}

std::int64_t count_slots(const std::vector<HostEntry>& hosts) {
  std::int64_t slots = 0;
  for (const HostEntry& host : hosts) slots += host.slots.value_or(limits::ranks);
  return slots;
}

void set_slots(std::vector<HostEntry>& hosts, std::optional<int> each) {
  if (!each) return;
  for (HostEntry& host : hosts) host.slots = host.max_slots = each;
}

/// Leaves the slots that srun would use for so many tasks, which it deals out over all the nodes.
void keep_slots_of_srun(std::vector<HostEntry>& hosts, int ranks) {
  std::vector<int> open = identity(static_cast<int>(hosts.size()));
  std::vector<int> taken(hosts.size(), 0);
  while (ranks > 0) {
    std::erase_if(open, [&](int host) { return taken[host] == hosts[host].slots; });
    for (const int host : open) taken[host] += ranks-- > 0 ? 1 : 0;
  }
  for (std::size_t host = 0; host < hosts.size(); ++host) hosts[host].slots = taken[host];
  std::erase_if(hosts, [](const HostEntry& host) { return host.slots == 0; });
}

/// None if the job does not fit, since the user may then be planning for another allocation.
std::vector<HostEntry> allocated_hosts(const Options& request, const slurm::Allocation& allocation,
                                       std::optional<int> ranks, std::vector<std::string>& notes) {
  std::vector<HostEntry> hosts = allocation.hosts;
  if (has_mesh(request)) set_slots(hosts, allocation.gpus_per_node);
  set_slots(hosts, request.ranks_per_node);
  const bool has_the_nodes = request.nodes <= std::ssize(hosts);
  if (has_the_nodes && request.nodes) hosts.resize(*request.nodes);
  if (!has_the_nodes || count_slots(hosts) < ranks) {
    notes.emplace_back("the Slurm allocation is too small for the job, so its hosts are not used");
    return {};
  }
  if (!orders_whole_nodes(request) && !request.ranks_per_node && hosts.front().slots)
    keep_slots_of_srun(hosts, ranks.value());
  notes.push_back(
      fmt::format("the hosts are the Slurm allocation's {}", counted(hosts.size(), "node")));
  return hosts;
}

JobHosts unlisted_hosts(const Options& request, const std::optional<Network>& network,
                        std::optional<int> ranks) {
  std::optional<int> count = request.nodes;
  const bool takes_all = network && orders_whole_nodes(request);
  if (!count && !takes_all && ranks && request.ranks_per_node)
    count = (*ranks - 1) / *request.ranks_per_node + 1;
  if (!network) return {unnamed_hosts(count.value_or(orders_whole_nodes(request) ? 0 : 1)), false};
  std::vector<std::string> names = network->available_hosts();
  if (names.empty() || count > std::ssize(names)) {
    refuse("{} has {} to use, not {}", printable(request.topology_conf),
           counted(names.size(), "node"), count.value_or(1));
  }
  JobHosts hosts;
  for (std::string& name : std::span(names).first(count.value_or(names.size())))
    hosts.list.push_back({std::move(name)});
  return hosts;
}

}  // namespace

JobHosts hosts_for(const Options& request, const HostSources& sources, std::optional<int> ranks,
                   std::vector<std::string>& notes) {
  JobHosts hosts{request.nodelist.empty() ? sources.listed : hosts_in_list(request.nodelist)};
  if (hosts.list.empty() && sources.allocation)
    hosts.list = allocated_hosts(request, *sources.allocation, ranks, notes);
  if (hosts.list.empty()) {
    hosts = unlisted_hosts(request, sources.network, ranks);
    if (sources.network) {
      notes.emplace_back(
          "the hosts are taken from the network's file, in its order; --nodelist gives your job's");
    }
  }
  set_slots(hosts.list, request.ranks_per_node);
  if (request.ranks_per_node && count_slots(hosts.list) < ranks) {
    refuse("{} do not fit on {} with {} each", counted(*ranks, "rank"),
           counted(hosts.list.size(), "node"), *request.ranks_per_node);
  }
  return hosts;
}

std::vector<HostEntry> hosts_of(const Slots& slots) {
  std::vector<HostEntry> hosts;
  std::unordered_map<std::string, std::size_t> index_of;
  for (const Slot& slot : slots.list) {
    const auto [entry, is_new] = index_of.try_emplace(to_lower(slot.host), hosts.size());
    if (is_new) hosts.push_back({slot.host, 0});
    ++*hosts[entry->second].slots;
  }
  return hosts;
}

Slots plain_slots(const std::vector<HostEntry>& hosts, int ranks) {
  if (const std::int64_t room = count_slots(hosts); room < ranks)
    refuse("the job has {}, and the hosts only {}", counted(ranks, "rank"), counted(room, "slot"));
  Slots slots;
  for (const HostEntry& host : hosts) {
    const int left = ranks - static_cast<int>(slots.list.size());
    slots.list.insert(slots.list.end(), std::min(host.slots.value(), left), {.host = host.name});
  }
  return slots;
}

void add_switches(const Network& network, Slots& slots) {
  std::vector<std::string> names;
  for (HostEntry& host : hosts_of(slots)) names.push_back(std::move(host.name));
  network.require(names);
  const Slot* previous = nullptr;
  for (Slot& slot : slots.list) {
    const bool is_same_host = previous != nullptr && previous->host == slot.host;
    slot.switches = is_same_host ? previous->switches : network.switches_above(slot.host);
    previous = &slot;
  }
}

}  // namespace rankfit::order
