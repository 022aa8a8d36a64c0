#pragma once

#include <rankfit/communicator.hpp>

#include "cli/show/options.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit::cli {

struct Inspection {
  ShowOptions options;
  Launcher launcher;
  std::string command;  ///< the path of `rankfit`
  std::string mpi_library;
  std::string written_by_mpi_init;
  int rank = 0;  ///< in the job, of which the Communicator may have only one node
  /// Reads the mask of each OpenMP thread. It is empty in a program without OpenMP.
  std::function<std::vector<CpuSet>()> thread_masks;
};

/// Collective. Rank 0 prints the report or the failure; every rank returns the same exit status.
int inspect(Communicator& ranks, const Inspection& inspection);

/// The same among the ranks of this node, which meet without MPI.
int inspect_own_node(Inspection inspection);

}  // namespace rankfit::cli
