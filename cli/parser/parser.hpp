#pragma once

#include "cli/options/options.hpp"

namespace rankfit::cli {

/// Runs the command that the arguments name, reports any failure, and returns the exit status.
int run_command_line(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace rankfit::cli
