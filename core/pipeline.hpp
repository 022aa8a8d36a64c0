#pragma once

#include <functional>
#include <rankfit/place.hpp>

#include "core/node/rank_list.hpp"
#include "core/rank_sources.hpp"

namespace rankfit {

struct NodeOutcome {
  std::vector<RankFacts> facts;  ///< in local rank order, as `plan.ranks` is
  Plan plan;
  /// For each rank, the options that would ask for what it got, as to_line() writes them.
  std::vector<std::string> options;
  int pool_cores = 0;  ///< those that were there to hand out
  int threads_per_core = 1;
};

RankFacts observe_rank(int rank, RankSources& sources, const PlanOptions& options);

/// place(), where a failure to come by the options is every rank's too. Collective.
Placement place(Communicator& job, RankSources& sources,
                const std::function<PlaceOptions()>& read_options);

/// place() for the ranks of one node, where each needs the whole node's answer. Collective.
/// `require_gpu` and `log` are left to the caller. Ranks that are alike get the node's
/// placements in the order of their slots, where those differ, and not of their numbers.
NodeOutcome place_node(Communicator& node, RankSources& sources, const PlaceOptions& options,
                       int slot = 0);

/// The same for copies of one process: as many as `plan` would place by default on the CPUs and
/// GPUs that it has, if `count` is not given. Not collective.
NodeOutcome place_copies(RankFacts facts, std::optional<int> count, const RankSources& sources,
                         const PlaceOptions& options);

}  // namespace rankfit
