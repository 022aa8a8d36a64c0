#pragma once

// Plans for processes that no launcher started, and that do not meet.

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>
#include <string_view>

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

/// Plans one rank for each GPU of the node, and returns the rank that has `gpu`. Workers that ask
/// for different GPUs therefore get different cores, whatever each of them sees. `gpu` is an
/// ordinal, a UUID or its start, or an id. The result has one rank and its findings.
Plan plan_near(const ObservedProcess& worker, std::string_view gpu, const PlaceOptions& options);

}  // namespace rankfit
