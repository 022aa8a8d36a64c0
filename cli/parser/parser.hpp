#pragma once

#include "cli/command.hpp"

namespace rankfit::cli {

// The exit statuses of a failure.
inline constexpr int work_failed = 1;
inline constexpr int bad_usage = 2;
inline constexpr int wrapper_failed = 125;

/// Runs the command that the arguments name, reports any failure, and returns the exit status.
int run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace rankfit::cli
