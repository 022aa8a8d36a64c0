#pragma once

// Which of a node's processes are the ranks of a running job.

#include <functional>
#include <rankfit/placement.hpp>
#include <set>

#include "core/launch/launcher.hpp"

namespace rankfit {

struct ProcessEntry {
  int pid = 0;
  int parent = 0;
  std::string name;  ///< the executable's file name, or else the kernel's short one
  std::string start_time;
  long ticks = 0;  ///< the processor time that it has used
  std::optional<Environment> environment;
};

using ProcessTable = std::map<int, ProcessEntry>;

/// The processes of a node, as one of them sees it.
struct NodeProcesses {
  std::string host;
  ProcessTable table;
  int own_pid = 0;  ///< the caller's, which is never a rank
  std::function<std::set<int>(int pid)> listening_ports;
};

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
/// else the process as a job of one rank.
FoundRanks ranks_of_process(const NodeProcesses& node, int pid);

/// The ranks of a job of Slurm ("7", the step "7.0", the array task "7_3"), PBS, LSF or Flux.
FoundRanks ranks_of_job(const NodeProcesses& node, std::string_view job);

}  // namespace rankfit
