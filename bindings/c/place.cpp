#include "bindings/c/place.hpp"

#include <unistd.h>

#include <rankfit/collectives.hpp>
#include <rankfit/live_topology.hpp>

#include "bindings/c/callback_communicator.hpp"
#include "bindings/c/child_devices.hpp"
#include "api/run/sources.hpp"
#include "api/site/place.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "core/launch/launcher_advice.hpp"

namespace rankfit::c {
namespace {

/// Keeps what a source answered, since asking again may start a driver again.
class RememberedDevices : public DeviceSource {
 public:
  RememberedDevices(const DeviceSource& source, VisibleGpus& answer)
      : source_(source), answer_(answer) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override {
    return answer_ = source_.visible_gpus();
  }

 private:
  const DeviceSource& source_;
  VisibleGpus& answer_;
};

const Request& request_to_place(const RankfitOptions* options, RankfitPlacement* const* result) {
  require_room(result);
  const Request& request = checked(options);
  if (request.nodes || !request.hostfile.empty())
    refuse("nodes and hostfile are options of a plan");
  return request;
}

RankfitPlacement place_launched(const RankfitOptions* options, RankfitPlacement* const* result) {
  const NodeRanks ranks = meet_node_ranks(options, "place");
  Communicator& peers = *ranks.communicator;
  const Request& request = accepted(options);
  const PlaceOptions wanted = request.place_options(CpuPolicy::keep);
  const Environment inherited = process_environment();
  const std::unique_ptr<TopologySource> live = agree(peers, live_topology);
  const RunSources sources = agree(peers, [&] {
    RunRequest run = request_to_place(options, result).run;
    run.keep_cpus = wanted.cpu_policy == CpuPolicy::keep;
    return run_sources(run, *live, {host_name(), ::getpid(), ranks.local.job}, inherited);
  });
  NodeOutcome node = place_node_with_defaults(peers, *sources.machine,
                                              ChildDevices(wanted.plan.gpus, request.interrupted),
                                              wanted, request.settings);

  Placement own = node.plan.ranks.at(peers.rank());
  if (wanted.cpu_policy == CpuPolicy::divide) {
    if (auto advice = narrow_binding(node, inherited, ranks.launcher.kind)) {
      node.plan.findings.push_back(std::move(*advice));
    }
  }
  own.findings = findings_for(node.plan, own);
  agree(peers, [&] {
    if (wanted.require_gpu) require_gpu(own);
  });

  // The node's ranks were placed under their local numbers.
  const std::vector<int> numbers = all_gather(peers, number_in_job(ranks, options));
  own.rank = numbers[own.rank];
  for (Finding& finding : own.findings) {
    for (int& rank : finding.ranks) rank = numbers.at(rank);
    std::ranges::sort(finding.ranks);
  }
  VisibleGpus seen = node.facts.at(peers.rank()).devices;
  return RankfitPlacement({.value = std::move(own),
                           .seen = std::move(seen),
                           .gpu_variables = current_gpu_variables(),
                           .settings = request.settings,
                           .node = std::move(node),
                           .launcher = ranks.launcher.kind});
}

}  // namespace

NodeRanks meet_node_ranks(const RankfitOptions* options, std::string_view purpose) {
  const Request& request = accepted(options);
  RendezvousOptions rendezvous{.overrides = request.run.overrides,
                               .interrupted = request.interrupted,
                               .purpose = std::string(purpose)};
  if (const auto seconds = request.run.timeout_seconds)
    rendezvous.timeout = std::chrono::seconds(*seconds);
  try {
    return connect_node_ranks(rendezvous);
  } catch (const Error&) {
    checked(options);
    throw;
  }
}

int number_in_job(const NodeRanks& ranks, const RankfitOptions* options) {
  if (accepted(options).run.overrides.local_rank) return ranks.local.rank;
  return ranks.launcher.world_rank.value_or(ranks.local.rank);
}

RankfitPlacement place_job(Communicator& job, const RankfitOptions* options,
                           RankfitPlacement* const* result, const DevicesFor& devices_for) {
  return agree(job, [&] {
    const Request& request = request_to_place(options, result);
    const std::unique_ptr<TopologySource> machine = live_topology();
    PlacementState state{.gpu_variables = current_gpu_variables(), .settings = request.settings};
    state.value = place_with_defaults(
        job, *machine, RememberedDevices(*devices_for(*machine, request), state.seen),
        request.place_options(CpuPolicy::keep), request.settings);
    return RankfitPlacement(std::move(state));
  });
}

}  // namespace rankfit::c

using namespace rankfit;
using namespace rankfit::c;

int rankfit_place_launched(const rankfit_options* options, rankfit_placement** placement) {
  return make_collectively(placement, [&] { return place_launched(options, placement); });
}

int rankfit_place_over(const rankfit_communicator* job, const rankfit_options* options,
                       rankfit_placement** placement) {
  return make_collectively(placement, [&] {
    return place_job(*callback_communicator(job, accepted(options).interrupted), options, placement,
                     [](const TopologySource&, const Request& request) {
                       return std::make_unique<ChildDevices>(request.run.placement.gpus,
                                                             request.interrupted);
                     });
  });
}
