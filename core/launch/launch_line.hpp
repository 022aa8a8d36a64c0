#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/launch/launcher.hpp"

namespace rankfit {

struct RelaunchedNode {
  std::string host;
  int ranks = 0;
  int cores = 0;  ///< that the job may use there
  int cpus = 0;
  int gpus = 0;  ///< that its ranks see between them
};

/// A job to start again with the same ranks on the same nodes.
struct Relaunch {
  LauncherKind launcher = LauncherKind::none;
  std::vector<RelaunchedNode> nodes;  ///< not empty
  std::optional<int> slurm_cpus;      ///< a node's, in Slurm's own count of cores or of threads
  bool slurm_gpus = false;            ///< whether Slurm hands out the GPUs
  /// The job holds only some of a node's CPUs, and no cpuset keeps it from the others. The launcher
  /// must then bind the ranks inside its own.
  bool shares_node = false;
  std::vector<std::string> variables;    ///< to set for the ranks, as NAME=VALUE
  std::vector<std::string> unset;        ///< variables that the ranks must not inherit
  std::vector<std::string> run_options;  ///< of `rankfit run`, as shell text
  std::string rankfit = "rankfit";
  std::vector<std::string> program;
};

/// Whether launch_line() knows the launcher's options. If not, the line starts at `rankfit run`.
bool knows_launch_line(LauncherKind launcher);

/// The line that starts the job under `rankfit run`, as shell text in pieces that are best kept on
/// one line each.
std::vector<std::string> launch_line(const Relaunch& job);

}  // namespace rankfit
