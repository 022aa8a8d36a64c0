#pragma once

#include <rankfit/options.hpp>
#include <rankfit/sources.hpp>
#include <span>

namespace rankfit {

/// What one rank observed.
struct RankFacts {
  int rank = 0;
  ProcessFacts process;
  VisibleGpus devices;
};

/// The pure middle of the pipeline: places the ranks of one node, given in local rank order.
Plan decide(const Topology& topology, std::span<const RankFacts> ranks, CpuPolicy policy,
            const PlanOptions& options);

}  // namespace rankfit
