#pragma once

// What `rankfit run` does before it starts the program. Nothing here prints.

#include <optional>
#include <vector>

#include "api/run/request.hpp"
#include "api/site/defaults.hpp"

namespace rankfit {

struct RunDecision {
  /// The node's ranks or the farm's slots, with the findings of the placement.
  Plan plan;
  int own = 0;  ///< this process's index in `plan.ranks`
  /// What the user should change in the launch line or the environment, for all of the node's
  /// ranks.
  std::vector<Finding> advice;
  /// One rank of each node is to print the findings; every task of a farm is.
  bool reports = false;
  EnvironmentChanges environment;  ///< its findings are in `advice`
  Defaults defaults;               ///< those that took effect
};

/// Decides together with the node's other ranks, and closes the connections to them. In a farm it
/// waits for a slot instead, which this process then holds until it ends; a dry run takes none.
/// Any of `defaults` that cannot apply is dropped, with a note in `advice`.
RunDecision decide_run(const RunRequest& request, const TopologySource& live,
                       const Defaults& defaults);

/// Binds this process and changes its environment. It returns what the system would not do.
std::vector<Finding> apply_run(const RunRequest& request, const RunDecision& decision);

/// Sets and unsets this process's variables.
void change_environment(const EnvironmentChanges& changes);

}  // namespace rankfit
