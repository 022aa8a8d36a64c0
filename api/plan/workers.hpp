#pragma once

// Plans for processes that no launcher started, and that do not meet.

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>

namespace rankfit {

/// A process on its machine.
struct ObservedProcess {
  Topology topology;
  ProcessFacts process;
  VisibleGpus devices;
};

/// Refuses CpuPolicy::keep, which no plan can follow.
void require_choice_of_cpus(const PlaceOptions& options);

/// The GPUs that a plan's ordinals count in: all of one vendor, in PCI order.
VisibleGpus gpus_as_planned(const Topology& topology, const PlanOptions& options);

/// Plans `count` workers that inherit the parent's CPUs and see what it sees. Without a count there
/// is one for each GPU, else for each NUMA node.
Plan plan_workers(const ObservedProcess& parent, std::optional<int> count,
                  const PlaceOptions& options);

}  // namespace rankfit
