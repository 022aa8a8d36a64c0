#include "core/order/request.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit::order {

void check_request(const Options& request) {
  const int kinds =
      static_cast<int>(!request.traffic.empty()) + static_cast<int>(grid_of(request).has_value()) +
      static_cast<int>(!request.meshes.empty()) + static_cast<int>(!request.megatron.empty());
  if (kinds != 1)
    refuse(
        "describe the traffic with one of --traffic FILE, --grid 8x8x4, --mesh pp=4,dp=16,tp=8 and "
        "--megatron tp=8,pp=4");
  if (!has_mesh(request) &&
      (!request.axis_bytes.empty() || !request.keep_together.empty() || request.check))
    refuse("--axis-bytes, --keep-together and --check need --mesh or --megatron");
  if (request.traffic.empty() &&
      (!request.traffic_layout.empty() || !request.traffic_columns.empty()))
    refuse("--traffic-layout and --traffic-columns need --traffic");
  if (request.topology_conf.empty() &&
      (!request.topology_name.empty() || !request.node_labels.empty()))
    refuse("--topology-name and --node-labels need --topology-conf");
  const int host_sources = static_cast<int>(request.nodes.has_value()) +
                           static_cast<int>(!request.hostfile.empty()) +
                           static_cast<int>(!request.nodelist.empty());
  if (host_sources > 1) refuse("give only one of --nodes, --hostfile and --nodelist");
  if (!request.slots.empty() &&
      (host_sources > 0 || (request.ranks_per_node && !orders_whole_nodes(request)) ||
       !request.topology.empty() || !request.topology_conf.empty())) {
    refuse(
        "--slots says where every slot is, so it cannot be combined with another description of "
        "the nodes");
  }
  PlanOptions placement = request.placement;
  if (placement.cores_per_rank > 0) placement.cores_per_rank.reset();
  if (orders_whole_nodes(request) && (!request.topology.empty() || !settings_of(placement).empty()))
    refuse(
        "an order of whole nodes does not look inside them; give --ranks-per-node in place of "
        "--topology and the placement options");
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

bool orders_whole_nodes(const Options& request) {
  return request.whole_nodes || has_mesh(request) || request.format == "nodes" ||
         request.format == "node-rank";
}

bool needs_plan(const Options& request, const std::vector<HostEntry>& hosts) {
  const auto is_plain = [](const HostEntry& host) { return host.slots && host.topology.empty(); };
  if (!request.topology.empty() || !std::ranges::all_of(hosts, is_plain)) return true;
  if (request.ranks_per_node) return false;
  // This machine need not be like the hosts, so it stands in only where their inside is asked
  // about.
  constexpr std::size_t distances_of_plan = 5;
  return !settings_of(request.placement).empty() || request.format == "rankfile" ||
         request.distances.size() >= distances_of_plan;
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

void note_silent_ranks(const Traffic& traffic, std::vector<std::string>& notes) {
  int silent = 0;
  for (int rank = 0; rank < traffic.ranks(); ++rank) silent += traffic.edges(rank).empty() ? 1 : 0;
  if (silent > 0 && traffic.pairs() > 0)
    notes.push_back(
        fmt::format("no traffic is given for {} of the {} ranks", silent, traffic.ranks()));
}

}  // namespace rankfit::order
