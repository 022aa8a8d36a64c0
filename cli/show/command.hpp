#pragma once

#include "cli/command.hpp"

namespace rankfit::cli {

/// `rankfit show` as both the command and its helper parse it.
Command show_command_running(std::function<int(const Settings&)> run);

}  // namespace rankfit::cli
