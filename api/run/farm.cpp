#include "api/run/farm.hpp"

#include <unistd.h>

#include "api/run/sources.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/farm_slots.hpp"
#include "base/fail.hpp"
#include "core/launch/farm.hpp"

namespace rankfit {

RunDecision decide_in_farm(const RunRequest& request, const PlaceOptions& options,
                           const Environment& inherited) {
  const PlacedProcess process{host_name(), ::getpid()};
  const RunSources sources = run_sources(request, process, inherited);
  const std::optional<int> slots =
      request.farm_slots == automatic_slots ? std::nullopt : request.farm_slots;
  NodeOutcome node = in_context(
      "--farm", [&] { return place_slots(slots, *sources.machine, *sources.devices, options); });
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
