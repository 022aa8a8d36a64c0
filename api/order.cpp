#include "api/order.hpp"

#include <cmath>
#include <filesystem>
#include <utility>

#include "api/input_files.hpp"
#include "api/plan.hpp"
#include "backends/process/affinity.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/topology_source/sysfs/cgroup.hpp"
#include "base/posix/process_environment.hpp"
#include "base/posix/thread_pool.hpp"
#include "core/launch/applied_order.hpp"
#include "core/launch/slurm.hpp"
#include "core/order/locate.hpp"
#include "core/order/request.hpp"
#include "formats/launchers/order_files.hpp"
#include "formats/network/network_file.hpp"
#include "formats/network/slots_file.hpp"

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
  order::note_silent_ranks(traffic, notes);
  return std::move(traffic);
}

std::optional<order::Network> read_network(const Options& request,
                                           std::vector<std::string>& notes) {
  const std::string& path = request.topology_conf;
  const Environment environment = process_environment();
  const auto read_included = [&](std::string_view name) {
    return read_text_file(std::filesystem::path(path).parent_path() /
                          slurm::included_path(name, environment));
  };
  std::optional<order::Network> network = parse_file(path, [&](const std::string& text) {
    return order::parse_network(text, {request.topology_name, request.node_labels, read_included});
  });
  for (const std::string& note :
       network ? network->facts().notes : std::vector<std::string>{"the topology is flat"})
    notes.push_back(fmt::format("{}: {}", printable(path), note));
  return network;
}

order::HostSources read_host_sources(const Options& request, std::vector<std::string>& notes) {
  if (!request.slots.empty()) {
    const order::Slots slots = parse_file(request.slots, order::parse_slots);
    order::check_host_names(slots);
    return {hosts_of(slots), network_of(slots)};
  }
  order::HostSources sources;
  if (!request.hostfile.empty()) sources.listed = parse_file(request.hostfile, parse_hostfile);
  if (!request.topology_conf.empty()) sources.network = read_network(request, notes);
  sources.allocation = slurm::allocation(process_environment());
  return sources;
}

void add_slots_of_hosts(const Settings& given, order::OrderJob& job,
                        std::vector<std::string>& notes) {
  const order::HostSources sources = read_host_sources(*given, notes);
  const int ranks = job.traffic.ranks();
  order::JobHosts hosts = hosts_for(*given, sources, ranks, notes);
  job.hosts_are_named = hosts.are_named;
  if (order::needs_plan(*given, hosts.list) ||
      !lookup(process_environment(), "RANKFIT_TOPOLOGY").value_or("").empty()) {
    PlannedJob planned = plan_on(std::move(hosts.list), hosts.are_named, ranks, given);
    for (const Finding& finding : planned.plan.findings) {
      if (finding.code.starts_with("default")) notes.push_back(finding.message);
    }
    job.slots = order::slots_of_plan(planned.plan, planned.hosts);
    job.hosts = std::move(planned.hosts);
    job.plan = std::move(planned.plan);
  } else {
    order::refuse_placement_options(given->placement);
    job.slots = order::plain_slots(hosts.list, ranks);
  }
  if (sources.network) add_switches(*sources.network, job.slots);
}

/// One thread for each CPU that this process holds, within its quota.
int own_threads() {
  const int cpus = thread_affinity(0).value_or(CpuSet()).size();
  const double quota = sysfs::cgroup_quota(sysfs::Tree("/")).value_or(cpus);
  return std::min(cpus, static_cast<int>(std::ceil(quota)));
}

order::MapOptions map_options(const Options& request, const std::function<void(double)>& progress,
                              ThreadPool& threads) {
  return {request.order.high_effort, request.order.minimize_total, progress,
          threads.parallel_for()};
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
  std::vector<std::string> notes;
  if (given->slots.empty()) {
    job.traffic = traffic_for(*given, given->ranks, notes);
    add_slots_of_hosts(given, job, notes);
  } else {
    order::refuse_placement_options(given->placement);
    job.slots = parse_file(given->slots, order::parse_slots);
    job.traffic = traffic_for(*given, given->ranks.value_or(job.slots.list.size()), notes);
  }
  order::SlotTree tree(job.slots, given->distances);
  ThreadPool threads(own_threads());
  order::Order found = map_ranks(job.traffic, tree, map_options(*given, progress, threads));
  return {std::move(job), std::move(tree), std::move(found), std::move(notes)};
}

OrderedNodes order_nodes(const Settings& given, const std::function<void(double)>& progress) {
  Options request = *given;
  request.whole_nodes = true;
  order::check_request(request);
  OrderedNodes ordered;
  std::optional<order::Traffic> traffic;
  if (!order::has_mesh(request)) traffic = traffic_for(request, request.ranks, ordered.notes);
  ordered.job =
      node_job_of(request, read_host_sources(request, ordered.notes), traffic, ordered.notes);
  ThreadPool threads(own_threads());
  ordered.order =
      order::order_nodes(ordered.job, request.distances, map_options(request, progress, threads));
  return ordered;
}

int own_node_rank(const OrderedNodes& ordered) {
  return node_rank_in(hosts_in_order(ordered.job, ordered.order), process_environment(),
                      host_name());
}

NewRank new_rank(Communicator& job, const RankTraffic& traffic, OrderOptions options,
                 GpuQuery gpu_query, const std::function<bool()>& interrupted) {
  const StartedProcess process = this_process();
  if (options.network_address.empty())
    options.network_address = slurm::network_address(process.inherited);
  OwnSources sources(process, {Settings(Use::library), gpu_query, interrupted});
  const DevicesOfRank devices(sources.get(), options.gpu);
  if (const auto* const grid = std::get_if<CartesianGrid>(&traffic))
    return new_cart_rank(job, sources.machine(), devices, grid->dims, grid->periods, options);
  return rankfit::new_rank(job, sources.machine(), devices,
                           std::get<std::vector<Neighbour>>(traffic), options);
}

}  // namespace rankfit::api
