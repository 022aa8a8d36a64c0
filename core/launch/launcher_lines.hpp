#pragma once

// The command line of each launcher, for the launcher table. Empty pieces are dropped later.

#include "core/launch/launch_line.hpp"

namespace rankfit {

std::vector<std::string> open_mpi_line(const Relaunch& job);
std::vector<std::string> hydra_line(const Relaunch& job);
std::vector<std::string> srun_line(const Relaunch& job);
std::vector<std::string> pals_line(const Relaunch& job);
std::vector<std::string> flux_line(const Relaunch& job);
std::vector<std::string> jsrun_line(const Relaunch& job);
std::vector<std::string> torchrun_line(const Relaunch& job);
std::vector<std::string> deepspeed_line(const Relaunch& job);
std::vector<std::string> horovod_line(const Relaunch& job);

std::string flux_run_options(const Relaunch& job);

}  // namespace rankfit
