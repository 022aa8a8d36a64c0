#include "core/job/workers.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "core/node/empty_node.hpp"

namespace rankfit {

void require_choice_of_cpus(const PlaceOptions& options) {
  if (options.cpu_policy == CpuPolicy::keep)
    refuse("a plan always chooses the CPUs, so it cannot keep the present ones");
}

VisibleGpus gpus_as_planned(const Topology& topology, const PlanOptions& options) {
  VisibleGpus all = unbound_rank(topology, options).devices;
  for (std::size_t index = 0; index < all.gpus.size(); ++index) {
    all.gpus[index].runtime_index = std::to_string(index);
  }
  return all;
}

VisibleGpus gpus_as_planned(const Topology& topology, std::optional<Vendor> vendor) {
  const std::vector<Gpu>& gpus = topology.facts().gpus;
  const auto first =
      std::ranges::find_if(gpus, [&](const Gpu& gpu) { return gpu.vendor == vendor; });
  return gpus_as_planned(topology,
                         first == gpus.end() ? PlanOptions() : PlanOptions{.gpus = {first->id}});
}

RankFacts observe_worker(RankSources& sources, const PlanOptions& options) {
  RankFacts worker = observe_rank(0, sources, options);
  if (options.gpus_per_rank != 0 && worker.devices.state == DriverState::no_driver &&
      !sources.topology().gpus().empty()) {
    worker.devices = gpus_as_planned(sources.topology(), options);
  }
  return worker;
}

Plan plan_workers(RankSources& parent, std::optional<int> count, const PlaceOptions& options) {
  require_choice_of_cpus(options);
  if (count && (*count < 1 || *count > limits::ranks)) {
    refuse("a plan has from 1 rank to the limit of {}, not {}", limits::ranks, *count);
  }
  return place_copies(observe_worker(parent, options.plan), count, parent, options).plan;
}

}  // namespace rankfit
