#include "core/order/request.hpp"

#include <algorithm>
#include <set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit::order {

void check_request(const Options& request) {
  if (request.traffic.empty() == !grid_of(request))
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

std::optional<Grid> grid_of(const Options& request) {
  Grid grid = request.grid;
  if (request.periodic && !grid.periods.empty()) refuse("give --periodic or --periods, not both");
  if (request.periodic) grid.periods.assign(grid.dims.size(), 1);
  if (!grid.dims.empty()) return grid;
  if (request.periodic || grid != Grid())
    refuse("--periodic, --periods, --column-major and --face-bytes need --grid");
  return std::nullopt;
}

std::vector<HostEntry> hosts_for(const Options& request, int ranks, const Network* network) {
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
  if (network == nullptr) return unnamed_hosts(count);
  if (count > known)
    refuse("{} has {}, not {}", printable(request.topology_conf), counted(known, "node"), count);
  for (int index = 0; index < count; ++index) hosts.push_back({network->hosts()[index]});
  return hosts;
}

void apply_ranks_per_node(const Options& request, int ranks, std::vector<HostEntry>& hosts) {
  if (!request.ranks_per_node) return;
  if (std::ssize(hosts) * *request.ranks_per_node < ranks) {
    refuse("{} do not fit on {} with {} each", counted(ranks, "rank"),
           counted(hosts.size(), "node"), *request.ranks_per_node);
  }
  for (HostEntry& host : hosts) host.slots = host.max_slots = request.ranks_per_node;
}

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

void refuse_placement_options(PlanOptions options) {
  if (options.cores_per_rank > 0) options.cores_per_rank.reset();
  if (!settings_of(options).empty())
    refuse("the placement options need a machine to plan on: give --topology, and no --slots");
}

OrderOptions order_options_of(const Options& request) {
  OrderOptions options = request.order;
  const PlanOptions& placement = request.placement;
  options.use_gpus = placement.gpus_per_rank != 0;
  if (placement.gpus.size() > 1 || !placement.gpu_indexes.empty())
    refuse("for an order, gpus is the PCI address of this rank's own GPU");
  if (!placement.gpus.empty()) options.gpu = placement.gpus.front();
  return options;
}

void note_silent_ranks(OrderJob& job) {
  int silent = 0;
  for (int rank = 0; rank < job.traffic.ranks(); ++rank)
    silent += job.traffic.edges(rank).empty() ? 1 : 0;
  if (silent > 0 && job.traffic.pairs() > 0)
    job.notes.push_back(
        fmt::format("no traffic is given for {} of the {} ranks", silent, job.traffic.ranks()));
}

}  // namespace rankfit::order
