#pragma once

// The rules of `rankfit run` as a Slurm task prolog, which is a child of the task that it places.

#include <optional>
#include <string_view>

#include "core/audit/trade.hpp"
#include "core/launch/run.hpp"

namespace rankfit {

/// Why the prolog does not place this step's tasks, if it does not. Every task of a node gives the
/// same answer.
std::optional<std::string_view> why_step_is_left_alone(const Environment& environment,
                                                       PrologMode mode);

/// Collective: what the safe mode does for the node's tasks.
Trade decide_trade(Communicator& tasks, RankSources& sources, const Settings& settings);

/// Refuses a task whose mask covers other jobs' CPUs, as it does where Slurm has no task plugin.
void require_confinement(RankSources& sources, const Environment& environment);

/// Adds what it takes to give the task back the variables and the CPUs that Slurm gave it.
void record_for_undoing(EnvironmentChanges& changes, int task, const CpuSet& cpus,
                        const Environment& inherited);

struct PrologUndone {
  std::optional<CpuSet> cpus;
  EnvironmentChanges environment;
};

/// What Slurm gave a task that now has `cpus`, where a prolog has changed that and nothing has
/// since. A launch line with `rankfit run` then works as it does without a prolog.
PrologUndone undo_prolog(const StartedProcess& task, const CpuSet& cpus);

}  // namespace rankfit
