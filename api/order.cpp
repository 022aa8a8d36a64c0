#include "api/order.hpp"

#include <algorithm>
#include <utility>

#include "api/input_files.hpp"
#include "api/plan.hpp"
#include "base/posix/process_environment.hpp"
#include "core/launch/slurm.hpp"
#include "core/order/locate.hpp"
#include "core/order/request.hpp"
#include "formats/network/slots_file.hpp"
#include "formats/network/topology_conf.hpp"

namespace rankfit::api {
namespace {

order::Traffic traffic_for(const Options& request, std::optional<int> ranks,
                           std::vector<std::string>& notes) {
  const std::optional<order::Grid> grid = order::grid_of(request);
  auto [traffic, what_was_read] =
      grid ? TrafficInput{traffic_of(*grid)} : read_traffic(request, ranks);
  notes.insert(notes.end(), what_was_read.begin(), what_was_read.end());
  if (request.ranks && traffic.ranks() != *request.ranks)
    refuse("the traffic has {}, and -n is {}", counted(traffic.ranks(), "rank"), *request.ranks);
  return std::move(traffic);
}

void add_slots_of_hosts(const Settings& given, order::OrderJob& job) {
  std::optional<order::Network> conf;
  if (!given->topology_conf.empty())
    conf = parse_file(given->topology_conf, order::parse_topology_conf);
  const order::Network* network = conf ? &*conf : nullptr;
  const int ranks = job.traffic.ranks();
  std::vector<HostEntry> hosts = given->hostfile.empty()
                                     ? order::hosts_for(*given, ranks, network)
                                     : parse_file(given->hostfile, parse_hostfile);
  order::apply_ranks_per_node(*given, ranks, hosts);
  job.hosts_are_named = conf || !given->hostfile.empty() || !given->nodelist.empty();

  const bool names_machine =
      !given->topology.empty() ||
      !lookup(process_environment(), "RANKFIT_TOPOLOGY").value_or("").empty() ||
      !std::ranges::all_of(hosts, &std::string::empty, &HostEntry::topology);
  if (given->ranks_per_node && !names_machine) {
    order::refuse_placement_options(given->placement);
    job.slots = order::plain_slots(hosts, *given->ranks_per_node, ranks, network);
    return;
  }
  PlannedJob planned = plan_on(std::move(hosts), job.hosts_are_named, ranks, given);
  for (const Finding& finding : planned.plan.findings) {
    if (finding.code.starts_with("default")) job.notes.push_back(finding.message);
  }
  job.slots = order::slots_of_plan(planned.plan, planned.hosts, network);
  job.hosts = std::move(planned.hosts);
  job.plan = std::move(planned.plan);
}

/// The GPUs of a process that may have named the one that it uses.
class DevicesOfRank : public DeviceSource {
 public:
  DevicesOfRank(RankSources& sources, const std::optional<GpuId>& gpu) : sources_(sources) {
    if (gpu) options_.gpus = {*gpu};
  }

  [[nodiscard]] VisibleGpus visible_gpus() const override { return sources_.devices(options_); }

 private:
  RankSources& sources_;
  PlanOptions options_;
};

}  // namespace

OrderedJob order_job(const Settings& given, const std::function<void(double)>& progress) {
  order::check_request(*given);
  order::OrderJob job;
  if (given->slots.empty()) {
    job.traffic = traffic_for(*given, given->ranks, job.notes);
    add_slots_of_hosts(given, job);
  } else {
    order::refuse_placement_options(given->placement);
    job.slots = parse_file(given->slots, order::parse_slots);
    job.traffic = traffic_for(*given, given->ranks.value_or(job.slots.list.size()), job.notes);
  }
  note_silent_ranks(job);
  order::SlotTree tree(job.slots, given->distances);
  order::Order found = map_ranks(job.traffic, tree,
                                 {given->order.high_effort, given->order.minimize_total, progress});
  return {std::move(job), std::move(tree), std::move(found)};
}

NewRank new_rank(Communicator& job, const RankTraffic& traffic, OrderOptions options,
                 GpuQuery gpu_query, const std::function<bool()>& interrupted) {
  if (options.network_address.empty())
    options.network_address = slurm::network_address(process_environment());
  OwnSources sources({Settings(Use::library), gpu_query, interrupted});
  const DevicesOfRank devices(sources.get(), options.gpu);
  if (const auto* const grid = std::get_if<CartesianGrid>(&traffic))
    return new_cart_rank(job, sources.machine(), devices, grid->dims, grid->periods, options);
  return rankfit::new_rank(job, sources.machine(), devices,
                           std::get<std::vector<Neighbour>>(traffic), options);
}

}  // namespace rankfit::api
