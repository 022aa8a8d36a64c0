#include "bindings/c/plan.hpp"

#include <rankfit/live_topology.hpp>

#include "bindings/c/child_devices.hpp"
#include "bindings/c/topology.hpp"
#include "api/machine/chosen_topology.hpp"
#include "api/plan/load_hosts.hpp"
#include "api/plan/near.hpp"
#include "api/plan/workers.hpp"
#include "api/site/plan.hpp"
#include "formats/svg/machine_svg.hpp"
#include "base/fail.hpp"
#include "topology/read_once.hpp"

namespace rankfit::c {
namespace {

/// This process's machine, CPUs and GPUs. Without a driver it is taken to see all of the machine's.
ObservedProcess this_process(const TopologySource& machine, const Request& request,
                             const PlanOptions& options) {
  const bool takes_several = options.gpus_per_rank > 1 || options.gpus_per_rank == all_devices;
  ObservedProcess parent{takes_several ? machine.topology_with_links() : machine.topology(),
                         machine.process()};
  // A default may yet be dropped, so only the caller's own options limit what is asked.
  const PlanOptions& own = request.run.placement;
  if (own.gpus_per_rank == 0) return parent;
  parent.devices = ChildDevices(own.gpus, request.interrupted).visible_gpus();
  if (parent.devices.state == DriverState::no_driver && !parent.topology.gpus().empty()) {
    parent.devices = gpus_as_planned(parent.topology, own);
  }
  return parent;
}

template <class Make>
RankfitPlan plan_on_this_machine(const Request& request, Make make) {
  const std::unique_ptr<TopologySource> source = live_topology();
  const MachineReadOnce machine(*source);
  PlaceOptions wanted = request.place_options(CpuPolicy::divide);
  const Defaults defaults = placement_defaults(live_defaults(machine, request.settings));
  const ObservedProcess parent =
      this_process(machine, request, with_defaults(wanted.plan, defaults));
  Plan planned =
      plan_with_defaults(defaults, request.run.placement, [&](const PlanOptions& options) {
        wanted.plan = options;
        return make(parent, wanted);
      });
  return {.result = {std::move(planned)},
          .hosts = {{parent.process.host,
                     {parent.topology, std::make_shared<VisibleGpus>(parent.devices)}}},
          .gpu_variables = current_gpu_variables(),
          .settings = request.settings};
}

RankfitPlan plan_on_hosts(const RankfitTopology* topology, std::optional<int> ranks,
                          const Request& request) {
  const PlaceOptions options = request.place_options(CpuPolicy::divide);
  require_choice_of_cpus(options);
  const auto usual = [&] {
    return topology != nullptr ? *usable(topology, "topology").value
                               : chosen_topology("", Links::read);
  };
  const std::vector<Host> hosts =
      load_hosts(usual, request.nodes, request.hostfile, options.plan.style);
  RankfitPlan planned{.settings = request.settings};
  planned.result.plan = plan_with_defaults(
      hosts, host_names(!request.hostfile.empty(), topology != nullptr), options.plan,
      request.settings, [&](const PlanOptions& all) { return plan(hosts, ranks, all); });
  std::map<const MachineFacts*, std::shared_ptr<const VisibleGpus>> seen_on;
  for (const Host& host : hosts) {
    auto& seen = seen_on[&host.topology.facts()];
    if (!seen) seen = std::make_shared<VisibleGpus>(gpus_as_planned(host.topology, options.plan));
    planned.hosts.emplace(host.name, PlannedHost{host.topology, seen});
  }
  return planned;
}

RankfitPlacement placement_in(const RankfitPlan& planned, int index) {
  const Plan& plan = planned.result.plan;
  if (index < 0 || index >= count_of(plan.ranks)) {
    refuse("there is no placement {} among {}", index, plan.ranks.size());
  }
  PlacementState state{.value = plan.ranks[index],
                       .gpu_variables = planned.gpu_variables,
                       .settings = planned.settings};
  state.value.findings = findings_for(plan, state.value);
  if (!planned.is_audit) {
    const PlannedHost& host = planned.hosts.at(state.value.host);
    state.seen = *host.seen;
    state.cores = placed_cores(host.topology, state.value.cpus);
  }
  return RankfitPlacement(std::move(state));
}

const std::vector<Finding>& findings_in(const rankfit_plan* plan) {
  return or_empty(plan).result.plan.findings;
}

}  // namespace
}  // namespace rankfit::c

using namespace rankfit;
using namespace rankfit::c;

int rankfit_plan_create(const rankfit_topology* topology, int ranks, const rankfit_options* options,
                        rankfit_plan** plan) {
  return make_handle(plan, [&] {
    const Request& request = checked(options);
    const std::optional<int> count = ranks == 0 ? std::nullopt : std::optional(ranks);
    const auto workers = [&](const ObservedProcess& parent, const PlaceOptions& wanted) {
      return plan_workers(parent, count, wanted);
    };
    RankfitPlan planned = topology != nullptr || request.nodes || !request.hostfile.empty()
                              ? plan_on_hosts(topology, count, request)
                              : plan_on_this_machine(request, workers);
    if (request.require_gpu) {
      for (int index = 0; index < count_of(planned.result.plan.ranks); ++index)
        require_gpu(placement_in(planned, index).state.value);
    }
    return planned;
  });
}

int rankfit_place_near(const char* gpu, const rankfit_options* options,
                       rankfit_placement** placement) {
  return make_handle(placement, [&] {
    if (gpu == nullptr) refuse("the GPU is null");
    const auto planner = [&](const ObservedProcess& worker, const PlaceOptions& wanted) {
      return plan_near(worker, gpu, wanted);
    };
    return placement_in(plan_on_this_machine(checked(options), planner), 0);
  });
}

int rankfit_plan_rank_count(const rankfit_plan* plan) {
  return count_of(or_empty(plan).result.plan.ranks);
}

int rankfit_plan_placement(const rankfit_plan* plan, int index, rankfit_placement** placement) {
  return make_handle(placement, [&] { return placement_in(usable(plan, "plan"), index); });
}

int rankfit_plan_finding_count(const rankfit_plan* plan) { return count_of(findings_in(plan)); }

const char* rankfit_plan_finding_code(const rankfit_plan* plan, int index) {
  return text_at(findings_in(plan), index, &Finding::code);
}

const char* rankfit_plan_finding_severity(const rankfit_plan* plan, int index) {
  return text_at(findings_in(plan), index, &Finding::severity);
}

const char* rankfit_plan_finding_message(const rankfit_plan* plan, int index) {
  return text_at(findings_in(plan), index, &Finding::message);
}

const char* rankfit_plan_svg(rankfit_plan* plan) {
  return cached_text(plan, &RankfitPlan::svg, [](const RankfitPlan& own) {
    const std::vector<Placement>& ranks = own.result.plan.ranks;
    return own.is_audit ? "" : machine_svg(own.hosts.at(ranks.front().host).topology, ranks);
  });
}

const char* rankfit_plan_error_message(const rankfit_plan* plan) {
  return message_of(plan, "there is no plan");
}

void rankfit_plan_free(rankfit_plan* plan) { delete plan; }
