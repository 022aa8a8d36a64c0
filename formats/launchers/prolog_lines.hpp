#pragma once

// The commands that Slurm reads from a task prolog's standard output.

#include <string>
#include <string_view>

#include "core/launch/program_environment.hpp"

namespace rankfit {

/// The lines that make Slurm change the task's variables. A value that would not come through whole
/// is an Error.
std::string prolog_exports(const EnvironmentChanges& changes);

/// The lines that make Slurm write `text` to the task's standard output.
std::string prolog_prints(std::string_view text);

}  // namespace rankfit
