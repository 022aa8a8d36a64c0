#include "core/launch/farm.hpp"

#include "base/digest.hpp"
#include "core/launch/nesting.hpp"

namespace rankfit {

std::string farm_name(const Plan& slots, const Environment& inherited) {
  // Without the outer task in its name, a farm of one slot inside another would wait for itself.
  std::string name(lookup(inherited, "RANKFIT_TASK").value_or(""));
  for (const Placement& slot : slots.ranks) {
    name += '\n' + to_string(slot.cpus);
    for (const PlacedGpu& gpu : slot.gpus)
      name += fmt::format(" {}{}", to_string(gpu.id), gpu.uuid);
  }
  return name;
}

EnvironmentChanges task_environment(const NodeOutcome& slots, int slot,
                                    const Environment& inherited, EnvironmentRequest request) {
  request.exposure = request.exposure.value_or(Exposure::own);
  request.warn_of_lone_rank = false;
  EnvironmentChanges changes =
      program_environment(slots, slot, inherited, LauncherKind::none, request);
  changes.variables["RANKFIT_SLOT"] = std::to_string(slot);
  changes.variables["RANKFIT_TASK"] =
      fmt::format("{}.{}", hex_digest(farm_name(slots.plan, inherited)), slot);
  // By default Open MPI would bind the ranks of every task to the node's first cores.
  for (const char* name :
       {"OMPI_MCA_hwloc_base_binding_policy", "PRTE_MCA_hwloc_default_binding_policy"}) {
    if (!inherited.contains(name)) changes.variables[name] = "none";
  }
  record_settings(changes, inherited);
  return changes;
}

}  // namespace rankfit
