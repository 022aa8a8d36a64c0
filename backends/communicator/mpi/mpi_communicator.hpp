#pragma once

#include <mpi.h>

#include <memory>
#include <rankfit/communicator.hpp>

namespace rankfit::mpi {

/// Collective. A Communicator that owns a duplicate of `comm`.
std::unique_ptr<Communicator> duplicate(MPI_Comm comm);

}  // namespace rankfit::mpi
