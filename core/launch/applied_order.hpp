#pragma once

// How a process takes its place in what `rankfit order` wrote.

#include <span>
#include <string>

#include "core/launch/launcher.hpp"
#include "core/launch/program_environment.hpp"

namespace rankfit {

/// The position of this node in `hosts`. It goes by RANKFIT_NODE_NAME, else by Slurm's name for it
/// or its host name. A node that is not listed is an Error.
int node_rank_in(std::span<const std::string> hosts, const Environment& environment,
                 const std::string& host_name);

/// The variables that give a rank of torchrun or srun its number in a job whose nodes follow
/// `hosts`. Whatever could give two ranks one number is an Error.
EnvironmentChanges renumbered_rank(std::span<const std::string> hosts, const Launcher& launcher,
                                   const Environment& environment, const std::string& host_name);

/// This rank's entry in the slots of an order, which must be for a job of its size.
int slot_in_order(std::span<const int> slot_of, const Launcher& launcher);

}  // namespace rankfit
