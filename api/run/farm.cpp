#include "api/run/farm.hpp"

#include <unistd.h>

#include <algorithm>
#include <exception>

#include "api/run/sources.hpp"
#include "api/site/fitting.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/farm_slots.hpp"
#include "base/fail.hpp"
#include "core/launch/farm.hpp"

namespace rankfit {

namespace {

/// Where the CPUs do not suffice for a slot on each GPU, there are as many slots as fit.
NodeOutcome place_automatic_slots(const RunSources& sources, const PlaceOptions& options) {
  std::exception_ptr first_failure;
  for (std::optional<int> slots; slots != 0;) {
    try {
      return place_slots(slots, *sources.machine, *sources.devices, options);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input || options.plan.gpus_per_rank < 1) throw;
      if (!slots) {
        first_failure = std::current_exception();
        slots = sources.devices->visible_gpus().gpus.size() / options.plan.gpus_per_rank;
      }
      slots = std::max(0, *slots - 1);
    }
  }
  std::rethrow_exception(first_failure);
}

NodeOutcome place_farm_slots(const RunRequest& request, const RunSources& sources) {
  const PlaceOptions options = place_options(request);
  return in_context("--farm", [&] {
    if (request.farm_slots == automatic_slots) return place_automatic_slots(sources, options);
    return place_slots(request.farm_slots, *sources.machine, *sources.devices, options);
  });
}

}  // namespace

RunDecision decide_in_farm(const RunRequest& given, const TopologySource& live,
                           const Defaults& defaults, const Environment& inherited) {
  const PlacedProcess process{host_name(), ::getpid()};
  const RunRequest whole = with_defaults(given, defaults);
  RunRequest request;
  NodeOutcome node;
  FittedDefaults fitted = fit_defaults(defaults, [&](const Defaults& some) {
    RunRequest task = with_defaults(given, some);
    task.farm_slots = whole.farm_slots;
    task.dry_run = whole.dry_run;
    NodeOutcome slots = place_farm_slots(task, run_sources(task, live, process, inherited));
    task_environment(slots, 0, inherited, task.environment);  // A default may fail only here.
    request = std::move(task);
    node = std::move(slots);
  });

  RunDecision decision{.reports = true, .defaults = std::move(fitted.kept)};
  if (!request.dry_run) {
    SlotRequest slot{farm_name(node.plan, inherited), static_cast<int>(node.plan.ranks.size()),
                     std::string(lookup(inherited, "RANKFIT_FARM_DIR").value_or(""))};
    // A default timeout is meant for a job's ranks. It must not end tasks that wait for their turn.
    if (given.timeout_seconds) slot.timeout = std::chrono::seconds(*given.timeout_seconds);
    decision.own = take_slot(slot);
  }
  decision.environment = task_environment(node, decision.own, inherited, request.environment);
  decision.environment.variables["RANKFIT_PLACEMENT"] = placement_line(node, decision.own, request);
  record_process(decision.environment, process);
  decision.advice = decision.environment.findings;
  decision.advice.insert(decision.advice.end(), fitted.notes.begin(), fitted.notes.end());
  decision.plan = std::move(node.plan);
  return decision;
}

}  // namespace rankfit
