#pragma once

#include <optional>
#include <rankfit/placement.hpp>
#include <span>
#include <string>
#include <vector>

namespace rankfit {

/// The command-line syntaxes. With `none` the line starts at `rankfit run`.
enum class LaunchSyntax { none, open_mpi, hydra, slurm, pals, flux, jsrun, torchrun };

struct NodeShare {
  std::string host;
  int ranks = 0;
  int cores = 0;  ///< that the job may use there
  int cpus = 0;
  int gpus = 0;  ///< that its ranks see between them
};

/// A job to start again with the same ranks on the same nodes.
struct Relaunch {
  LaunchSyntax syntax = LaunchSyntax::none;
  std::vector<NodeShare> nodes;  ///< not empty
  int gpus_per_rank = 1;
  std::optional<int> slurm_cpus;  ///< a node's share in Slurm's own count, of cores or of threads
  bool slurm_gpus = false;        ///< whether Slurm hands out the GPUs
  std::string rankfit = "rankfit";
  std::vector<std::string> program;
};

/// The line that mends the warnings among `findings`, as shell text in pieces that are best kept
/// on one line each. Empty if there is no warning.
std::vector<std::string> remedy(const Relaunch& job, std::span<const Finding> findings);

}  // namespace rankfit
