#pragma once

// The decision for a process that a launcher started, or for a task of a farm.

#include <functional>
#include <vector>

#include "core/launch/holdings.hpp"
#include "core/launch/placed_rank.hpp"

namespace rankfit {

struct RunDecision {
  Settings settings;  ///< with the defaults that took effect
  /// The node's ranks or the farm's slots, with the findings of the placement.
  Plan plan;
  int own = 0;  ///< this process's index in `plan.ranks`
  /// What the user should change in the launch line or the environment, for all of the node's
  /// ranks.
  std::vector<Finding> advice;
  /// One rank of each node is to print the findings; every task of a farm is.
  bool reports = false;
  EnvironmentChanges environment;  ///< its findings are in `advice`
};

/// Collective over the node's ranks. Any of `defaults` that cannot apply is dropped with a note.
RunDecision decide_run(const NodeRanks& ranks, const StartedProcess& process, RankSources& sources,
                       const Settings& given, const Defaults& defaults);

/// The same for a program that places itself, and so gets no environment.
PlacedRank place_launched(const NodeRanks& ranks, const StartedProcess& process,
                          RankSources& sources, const Settings& given, const Defaults& defaults);

/// Waits for one of this many slots of the farm with this name, and returns its number.
using TakeFarmSlot = std::function<int(const std::string& farm, int slots)>;

/// The same for a task of a farm, which makes the farm's plan by itself. A dry run takes no slot.
RunDecision decide_in_farm(const StartedProcess& process, RankSources& sources,
                           const Settings& given, const Defaults& defaults,
                           const TakeFarmSlot& take_slot);

}  // namespace rankfit
