#pragma once

#include <functional>
#include <optional>
#include <rankfit/communicator.hpp>
#include <string>
#include <vector>

#include "api/process.hpp"
#include "core/audit/running_launches.hpp"

namespace rankfit::api {

/// What a running rank knows of itself, beyond what can be read.
struct AuditedRank {
  int number = 0;  ///< in the job, of which a Communicator may have only one node
  Launcher launcher;
  bool has_joined_mpi = false;  ///< the Communicator is then the whole job's
  std::string written_by_mpi_init;
  /// Reads the mask of each OpenMP thread. It is empty in a program without OpenMP.
  std::function<std::vector<CpuSet>()> thread_masks;
  std::optional<std::vector<int>> ordinals;  ///< of the GPUs that it uses, if it says
};

/// Collective: the report on all of `job`, which only rank 0 gets. `command` is the path of
/// `rankfit` for the suggested line.
std::optional<JobReport> audit_job(Communicator& job, const Call& call, const AuditedRank& rank,
                                   const std::string& command);

/// Collective: the audit of one node, which all of its ranks get.
Audit audit_node(Communicator& node, bool several_nodes, const Call& call, const AuditedRank& rank);

/// The report on the scenario, process or job that `given` names.
JobReport audit_from_outside(const Settings& given, const std::string& command);

/// The report on every launch on this node.
WholeNodeReport audit_whole_node(const Settings& given, const std::string& command);

}  // namespace rankfit::api
