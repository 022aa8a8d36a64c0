#pragma once

// What Slurm's variables tell a task prolog of its step.

#include <optional>
#include <string_view>

#include "base/environment.hpp"

namespace rankfit {

/// Why the prolog does not place this step's tasks, if it does not. Every task of a node gives the
/// same answer.
std::optional<std::string_view> why_step_is_left_alone(const Environment& environment);

}  // namespace rankfit
