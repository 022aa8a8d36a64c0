#pragma once

#include <rankfit/communicator.hpp>

#include "api/audit.hpp"

namespace rankfit::cli {

struct Inspection {
  Settings given;
  api::AuditedRank rank;
  std::string command;  ///< the path of `rankfit`
  std::string mpi_library;
};

/// Collective. Rank 0 prints the report or the failure; every rank returns the same exit status.
int inspect(Communicator& ranks, const Inspection& inspection);

/// The same among the ranks of this node, which meet without MPI.
int inspect_own_node(Inspection inspection);

}  // namespace rankfit::cli
