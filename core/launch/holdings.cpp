#include "core/launch/holdings.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "core/node/gpus/node_gpus.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {

void stay_inside_outer_run(const StartedProcess& process, const std::string& job,
                           RankSources& sources, PlaceOptions& options) {
  const OuterRun outer =
      outer_run(process.inherited, {process.host, process.pid, job}, process.read_ancestry);
  sources.confine_to(options.cpu_policy == CpuPolicy::keep ? std::nullopt : outer.cpus);
  if (!outer.gpus) return;

  // An outer run that asked for no GPU has hidden none either, and has left the choice open.
  const std::vector<GpuId>& given = *outer.gpus;
  const auto is_given = [&](const VisibleGpu& gpu) {
    return std::ranges::any_of(given, [&](const GpuId& id) {
      return id.pci == gpu.id.pci && (!gpu.id.partition || names_gpu(id, gpu.id));
    });
  };
  PlanOptions& plan = options.plan;
  const std::vector<VisibleGpu> seen = sources.devices(plan).gpus;
  if (std::ranges::all_of(seen, is_given) || std::ranges::none_of(seen, is_given)) return;

  const std::vector<GpuId> named =
      plan.gpu_indexes.empty() ? plan.gpus : named_gpus(sources.topology(), plan);
  std::vector<GpuId> usable = given;
  std::erase_if(usable, [&](const GpuId& id) {
    return !named.empty() &&
           std::ranges::none_of(named, [&](const GpuId& wanted) { return names_gpu(wanted, id); });
  });
  if (usable.empty())
    refuse("{} names none of the GPUs that the outer rankfit run gave", spell(plan.style, "gpus"));
  plan.gpus = std::move(usable);
  plan.gpu_indexes.clear();
}

PlaceOptions within_holdings(const StartedProcess& process, const std::string& job,
                             RankSources& sources, const Settings& settings, CpuPolicy usual) {
  PlaceOptions options = settings.place_options(usual);
  if (!settings->topology.empty()) return options;
  // A policy that is about to be replaced holds nothing back.
  sources.stay_beside(settings->memory == MemoryPolicy::none ? process.bound_memory
                                                             : std::vector<int>());
  stay_inside_outer_run(process, job, sources, options);
  return options;
}

}  // namespace rankfit
