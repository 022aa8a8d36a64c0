#include "api/run/farm.hpp"

#include <unistd.h>

#include <algorithm>
#include <exception>

#include "api/run/sources.hpp"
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

}  // namespace

RunDecision decide_in_farm(const RunRequest& request, const TopologySource& live,
                           const PlaceOptions& options, const Environment& inherited) {
  const PlacedProcess process{host_name(), ::getpid()};
  const RunSources sources = run_sources(request, live, process, inherited);
  NodeOutcome node = in_context("--farm", [&] {
    if (request.farm_slots == automatic_slots) return place_automatic_slots(sources, options);
    return place_slots(request.farm_slots, *sources.machine, *sources.devices, options);
  });
  RunDecision decision{.reports = true};
  if (!request.dry_run) {
    SlotRequest slot{farm_name(node.plan, inherited), static_cast<int>(node.plan.ranks.size()),
                     std::string(lookup(inherited, "RANKFIT_FARM_DIR").value_or(""))};
    if (request.timeout_seconds) slot.timeout = std::chrono::seconds(*request.timeout_seconds);
    decision.own = take_slot(slot);
  }
  decision.environment = task_environment(node, decision.own, inherited, request.environment);
  decision.environment.variables["RANKFIT_PLACEMENT"] = placement_line(node, decision.own, request);
  record_process(decision.environment, process);
  decision.advice = decision.environment.findings;
  decision.plan = std::move(node.plan);
  return decision;
}

}  // namespace rankfit
