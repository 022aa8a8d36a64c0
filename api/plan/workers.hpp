#pragma once

// Plans for processes that no launcher started, and that do not meet.

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>
#include <string_view>

namespace rankfit {

/// A process on its machine.
struct Parent {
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
Plan plan_workers(const Parent& parent, std::optional<int> count, const PlaceOptions& options);

/// The share of the parent's CPUs that falls to one GPU in a plan with a rank for each of the
/// node's. Workers that ask for different GPUs so get different cores, whatever each of them sees.
/// `gpu` is an ordinal, a UUID or its start, or an id. The result has one rank and its findings.
Plan plan_near(const Parent& worker, std::string_view gpu, const PlaceOptions& options);

}  // namespace rankfit
