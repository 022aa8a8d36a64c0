#pragma once

// `rankfit run` as a Slurm task prolog, which is a child of the task that it places.

#include "api/run/run.hpp"

namespace rankfit {

/// The live defaults without those that a prolog cannot honour, and with its shorter timeout.
Defaults prolog_defaults(const TopologySource& live);

/// Decides with the prologs of the node's other tasks, among the CPUs that Slurm gave the step.
RunDecision decide_for_task(int task, const TopologySource& live, const Defaults& defaults);

/// Gives this process the CPUs and variables that Slurm gave it, where a prolog has changed them
/// and nothing has since. A launch line with `rankfit run` then works as it does without a prolog.
void undo_prolog();

}  // namespace rankfit
