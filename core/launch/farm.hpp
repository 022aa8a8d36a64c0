#pragma once

// The pure parts of a task farm, whose slots are planned as the ranks of one node.

#include <string>

#include "core/launch/program_environment.hpp"

namespace rankfit {

/// Tasks belong to one farm if their slots have the same CPUs and GPUs, and they run inside the
/// same task of an outer farm or inside none.
std::string farm_name(const Plan& slots, const Environment& inherited);

/// program_environment() for the task in a slot.
EnvironmentChanges task_environment(const NodeOutcome& slots, int slot,
                                    const Environment& inherited, EnvironmentRequest request);

}  // namespace rankfit
