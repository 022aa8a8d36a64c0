#pragma once

#include <rankfit/mpi.hpp>

namespace rankfit::mpi {

/// place(MPI_Comm), for a caller that has the Communicator already.
Placement place_live(Communicator& job, const PlaceOptions& options);

}  // namespace rankfit::mpi
