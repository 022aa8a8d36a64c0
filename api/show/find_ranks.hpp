#pragma once

// Which of a node's processes are the ranks of a running job.

#include <rankfit/placement.hpp>

#include "backends/process/other_processes.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit {

using ProcessTable = std::map<int, ProcessEntry>;

struct FoundRank {
  int rank = 0;
  Launcher launcher;
  std::vector<int> pids;      ///< the program, without the scripts around it; then its descendants
  std::optional<int> script;  ///< the one that started the program, if any
};

struct FoundRanks {
  std::vector<FoundRank> ranks;  ///< of one launch, ascending; never empty
  std::vector<Finding> notes;
};

/// The ranks that `pid` started, directly or through srun; else the launch that it is a rank of;
/// else the process as a job of one rank. `own_pid` is the caller's, which is never a rank.
FoundRanks ranks_of_process(const sysfs::Tree& root, const ProcessTable& processes, int pid,
                            int own_pid);

/// The ranks of a job of Slurm ("7", the step "7.0", the array task "7_3"), PBS, LSF or Flux.
FoundRanks ranks_of_job(const ProcessTable& processes, std::string_view job, int own_pid);

}  // namespace rankfit
