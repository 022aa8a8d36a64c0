#include "api/order/order_job.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "api/machine/chosen_topology.hpp"
#include "api/order/traffic_source.hpp"
#include "api/plan/load_hosts.hpp"
#include "api/site/plan.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"
#include "formats/hosts/hostfile.hpp"
#include "core/order/locate.hpp"
#include "formats/network/slots_file.hpp"
#include "formats/network/topology_conf.hpp"

namespace rankfit::order {
namespace {

template <class Parse>
auto parse_file(const std::string& path, Parse parse) {
  return in_context(printable(path), [&] { return parse(read_input_file(path)); });
}

void check_request(const OrderRequest& request) {
  if (request.traffic.empty() == !request.grid)
    refuse("give the traffic either with --traffic FILE or with --grid, as in --grid 8x8x4");
  const int host_sources = static_cast<int>(request.nodes.has_value()) +
                           static_cast<int>(!request.hostfile.empty()) +
                           static_cast<int>(!request.nodelist.empty());
  if (host_sources > 1) refuse("give only one of --nodes, --hostfile and --nodelist");
  if (!request.slots.empty() && (host_sources > 0 || request.ranks_per_node ||
                                 !request.topology.empty() || !request.topology_conf.empty())) {
    refuse(
        "--slots says where every slot is, so it cannot be combined with another description of "
        "the nodes");
  }
}

Traffic traffic_for(const OrderRequest& request, std::optional<int> ranks) {
  Traffic traffic = request.grid ? traffic_of(*request.grid) : load_traffic(request.traffic, ranks);
  if (request.ranks && traffic.ranks() != *request.ranks)
    refuse("the traffic has {}, and -n is {}", counted(traffic.ranks(), "rank"), *request.ranks);
  return traffic;
}

std::vector<HostEntry> host_entries(const OrderRequest& request, int ranks,
                                    const Network* network) {
  if (!request.hostfile.empty()) return parse_file(request.hostfile, parse_hostfile);
  std::vector<HostEntry> hosts;
  if (!request.nodelist.empty()) {
    std::set<std::string> seen;
    for (std::string& name : in_context("--nodelist", [&] {
           std::size_t bytes_left = limits::input_bytes;
           return expand_host_list(request.nodelist, bytes_left);
         })) {
      if (seen.insert(to_lower(name)).second) hosts.push_back({std::move(name)});
    }
    return hosts;
  }
  const int known = network != nullptr ? static_cast<int>(network->hosts().size()) : 1;
  const int needed = request.ranks_per_node ? (ranks - 1) / *request.ranks_per_node + 1 : known;
  const int count = request.nodes.value_or(needed);
  if (network != nullptr && count > known)
    refuse("{} has {}, not {}", printable(request.topology_conf), counted(known, "node"), count);
  for (int index = 0; index < count; ++index)
    hosts.push_back({network != nullptr ? network->hosts()[index] : fmt::format("node{}", index)});
  return hosts;
}

/// Fills the hosts in turn, and knows nothing of their inside.
Slots plain_slots(const std::vector<HostEntry>& hosts, int each, int ranks,
                  const Network* network) {
  Slots slots;
  for (const HostEntry& host : hosts) {
    const int left = ranks - static_cast<int>(slots.list.size());
    if (left == 0) break;
    slots.list.insert(slots.list.end(), std::min(each, left),
                      {network != nullptr ? network->switches_above(host.name) : "", host.name});
  }
  return slots;
}

std::vector<Host> with_machines(std::vector<HostEntry> entries, const OrderRequest& request) {
  for (HostEntry& entry : entries) {
    if (request.ranks_per_node) entry.slots = entry.max_slots = request.ranks_per_node;
  }
  return hosts_of_entries(std::move(entries), request.hostfile,
                          [&] { return chosen_topology(request.topology, Links::read); });
}

/// Without a plan, only the rankfile has use for one of them: --cores-per-rank.
void refuse_placement_options(const PlanOptions& options) {
  const PlanOptions none;
  if (options.cpus || !options.reserve.empty() || !options.gpus.empty() ||
      !options.gpu_indexes.empty() || options.cores_per_rank.value_or(1) < 0 ||
      !options.nics.empty() || options.gpus_per_rank != none.gpus_per_rank ||
      options.nics_per_rank != none.nics_per_rank || options.no_smt || !options.map_by.empty() ||
      !options.rank_by.empty() || !options.bind_to.empty()) {
    refuse("the placement options need a machine to plan on: give --topology, and no --slots");
  }
}

void describe_nodes(const OrderRequest& request, OrderJob& job) {
  std::optional<Network> conf;
  if (!request.topology_conf.empty())
    conf = parse_file(request.topology_conf, parse_topology_conf);
  const Network* network = conf ? &*conf : nullptr;
  const int ranks = job.traffic.ranks();
  std::vector<HostEntry> entries = host_entries(request, ranks, network);
  job.hosts_are_named = conf || !request.hostfile.empty() || !request.nodelist.empty();
  if (request.ranks_per_node && std::ssize(entries) * *request.ranks_per_node < ranks) {
    refuse("{} do not fit on {} with {} each", counted(ranks, "rank"),
           counted(entries.size(), "node"), *request.ranks_per_node);
  }
  const char* variable = std::getenv("RANKFIT_TOPOLOGY");
  const bool names_machine = !request.topology.empty() || (variable != nullptr && *variable != 0);
  if (request.ranks_per_node && !names_machine &&
      std::ranges::all_of(entries, &std::string::empty, &HostEntry::topology)) {
    refuse_placement_options(request.placement);
    job.slots = plain_slots(entries, *request.ranks_per_node, ranks, network);
    return;
  }
  job.hosts = with_machines(std::move(entries), request);
  job.plan = plan_with_defaults(
      job.hosts, host_names(job.hosts_are_named, !request.topology.empty()), request.placement,
      request.given, [&](const PlanOptions& options) { return plan(job.hosts, ranks, options); });
  for (const Finding& finding : job.plan->findings) {
    if (finding.code.starts_with("default")) job.notes.push_back(finding.message);
  }
  job.slots = slots_of_plan(*job.plan, job.hosts, network);
}

}  // namespace

OrderJob load_job(const OrderRequest& request) {
  check_request(request);
  OrderJob job;
  if (request.slots.empty()) {
    job.traffic = traffic_for(request, request.ranks);
    describe_nodes(request, job);
  } else {
    refuse_placement_options(request.placement);
    job.slots = parse_file(request.slots, parse_slots);
    job.traffic = traffic_for(request, request.ranks.value_or(job.slots.list.size()));
  }
  int silent = 0;
  for (int rank = 0; rank < job.traffic.ranks(); ++rank)
    silent += job.traffic.edges(rank).empty() ? 1 : 0;
  if (silent > 0 && job.traffic.pairs() > 0)
    job.notes.push_back(
        fmt::format("no traffic is given for {} of the {} ranks", silent, job.traffic.ranks()));
  return job;
}

}  // namespace rankfit::order
