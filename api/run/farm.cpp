#include "api/run/farm.hpp"

#include <unistd.h>

#include "api/run/sources.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/farm_slots.hpp"
#include "base/fail.hpp"
#include "core/launch/farm.hpp"

namespace rankfit {
namespace {

/// Places ranks that all hold and see what this process does.
NodeOutcome place_slots(const RunRequest& request, const RunSources& sources,
                        const PlaceOptions& options) {
  RankFacts own{0, sources.machine->process()};
  own.process.launcher_local_size.reset();
  if (options.plan.gpus_per_rank != 0) own.devices = sources.devices->visible_gpus();
  const Topology topology = options.plan.gpus_per_rank > 1 ? sources.machine->topology_with_links()
                                                           : sources.machine->topology();
  const int slots = request.farm_slots == automatic_slots ? default_slots(topology, own, options)
                                                          : *request.farm_slots;
  NodeOutcome node;
  for (; own.rank < slots; ++own.rank) node.facts.push_back(own);
  node.plan = decide(topology, node.facts, options.cpu_policy, options.plan);
  for (const Placement& slot : node.plan.ranks) {
    node.core_counts.push_back(static_cast<int>(topology.cores_of(slot.cpus).size()));
  }
  return node;
}

}  // namespace

RunDecision decide_in_farm(const RunRequest& request, const PlaceOptions& options,
                           const Environment& inherited) {
  const PlacedProcess process{host_name(), ::getpid()};
  NodeOutcome node = in_context("--farm", [&] {
    return place_slots(request, run_sources(request, process, inherited), options);
  });
  RunDecision decision{.reports = true};
  if (!request.dry_run) {
    SlotRequest slot{farm_name(node.plan, inherited), static_cast<int>(node.plan.ranks.size()),
                     std::string(lookup(inherited, "RANKFIT_FARM_DIR").value_or(""))};
    if (request.timeout_seconds) slot.timeout = std::chrono::seconds(*request.timeout_seconds);
    decision.own = take_slot(slot);
  }
  decision.environment = task_environment(node, decision.own, inherited, request.environment);
  record_process(decision.environment, process);
  decision.advice = decision.environment.findings;
  decision.plan = std::move(node.plan);
  return decision;
}

}  // namespace rankfit
