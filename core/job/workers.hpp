#pragma once

// Plans for processes that no launcher started, and that do not meet.

#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>

#include "core/pipeline.hpp"

namespace rankfit {

/// Refuses CpuPolicy::keep, which no plan can follow.
void require_choice_of_cpus(const PlaceOptions& options);

/// The GPUs that a plan's ordinals count in: all of one vendor, in PCI order.
VisibleGpus gpus_as_planned(const Topology& topology, const PlanOptions& options);
VisibleGpus gpus_as_planned(const Topology& topology, std::optional<Vendor> vendor);

/// This process as a worker. Without a driver it is taken to see all of the machine's GPUs.
RankFacts observe_worker(RankSources& sources, const PlanOptions& options);

/// Plans `count` workers that inherit the parent's CPUs and see what it sees. Without a count there
/// is one for each GPU, else for each NUMA node.
Plan plan_workers(RankSources& parent, std::optional<int> count, const PlaceOptions& options);

}  // namespace rankfit
