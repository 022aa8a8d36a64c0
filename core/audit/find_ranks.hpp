#pragma once

// Which of a node's processes are the ranks of which launch.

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

struct FoundLaunch {
  std::string name;              ///< "Slurm step 7.0"
  std::vector<FoundRank> ranks;  ///< ascending; never empty
  /// No launcher started these programs. Each stands for a rank, but may only be a script's tool.
  bool is_script = false;
  bool has_launches_beside = false;  ///< for a script: it or its job has started launches too
  std::vector<Finding> notes;
};

// Within a job, each of these gives the largest launch first.

/// The launches that `pid` started, directly or through srun, and its other programs; else the
/// launch that it is a rank of.
std::vector<FoundLaunch> launches_of_process(const NodeProcesses& node, int pid);

/// Those of a job of Slurm ("7", the step "7.0", the array task "7_3"), PBS, LSF or Flux.
std::vector<FoundLaunch> launches_of_job(const NodeProcesses& node, std::string_view job);

/// Those of every job, and those that no scheduler started. There may be none.
std::vector<FoundLaunch> launches_of_node(const NodeProcesses& node);

/// A note if the node has tasks of Slurm that the caller may not read.
std::optional<Finding> note_on_closed_tasks(const ProcessTable& processes);

/// A note that the programs with these pids are left out, and `why`; unless all are shells.
std::optional<Finding> note_on_other_programs(const ProcessTable& processes,
                                              const std::vector<int>& pids, std::string_view why);

}  // namespace rankfit
