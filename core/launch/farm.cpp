#include "core/launch/farm.hpp"

#include <algorithm>
#include <rankfit/plan.hpp>

#include "base/digest.hpp"
#include "core/launch/nesting.hpp"

namespace rankfit {
namespace {

bool is_chosen_gpu(const Topology& topology, const PlanOptions& options, const GpuId& id) {
  if (options.gpus.empty() && options.gpu_indexes.empty()) return true;
  const auto names_it = [&](const GpuId& chosen) {
    return chosen == id || (!chosen.partition && chosen.pci == id.pci);
  };
  return std::ranges::any_of(options.gpus, names_it) ||
         std::ranges::any_of(options.gpu_indexes, [&](std::size_t index) {
           return index < topology.gpus().size() && names_it(topology.gpus()[index].id);
         });
}

}  // namespace

int default_slots(const Topology& topology, const RankFacts& task, const PlaceOptions& options) {
  PlanOptions held = options.plan;
  const CpuSet& cpus =
      options.cpu_policy == CpuPolicy::widen ? task.process.allowed : task.process.cpus;
  held.cpus = cpus & held.cpus.value_or(cpus) & topology.allowed_cpus();
  const auto gpus = std::ranges::count_if(task.devices.gpus, [&](const VisibleGpu& gpu) {
    return is_chosen_gpu(topology, held, gpu.id);
  });
  if (gpus == 0) held.gpus_per_rank = 0;
  if (gpus == 0 || !held.map_by.empty()) {
    return static_cast<int>(plan(topology, std::nullopt, held).ranks.size());
  }
  // plan() would count the machine's GPUs, of which the task may see only some.
  if (held.gpus_per_rank == all_devices) return 1;
  const int cores = static_cast<int>(topology.cores_of(*held.cpus).size() -
                                     topology.cores_of(held.reserve & *held.cpus).size());
  return std::max(1, std::min(static_cast<int>(gpus) / std::max(1, held.gpus_per_rank),
                              cores / std::max(1, held.cores_per_rank.value_or(1))));
}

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
