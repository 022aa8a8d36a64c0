#pragma once

#include <rankfit/communicator.hpp>

#include "cli/command.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit::cli {

/// `rankfit compare` as both the command and the helper that links MPI parse it. `run` is for a
/// job's own nodes.
Command compare_command_running(std::function<int(const Settings&)> run);

/// Compares the nodes of this launch, over `job` if there is one, and returns the exit status.
/// `command` is the path of `rankfit`.
int compare_own_job(Communicator* job, const Settings& given, const Launcher& launcher,
                    const std::string& command);

}  // namespace rankfit::cli
