#include "api/plan/workers.hpp"

#include "api/machine/fixed_sources.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "core/node/empty_node.hpp"
#include "core/pipeline.hpp"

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

Plan plan_workers(const ObservedProcess& parent, std::optional<int> count,
                  const PlaceOptions& options) {
  require_choice_of_cpus(options);
  if (count && (*count < 1 || *count > limits::ranks)) {
    refuse("a plan has from 1 rank to the limit of {}, not {}", limits::ranks, *count);
  }
  const FixedMachine machine(parent.topology, parent.process);
  return place_slots(count, machine, FixedDevices(parent.devices), options).plan;
}

}  // namespace rankfit
