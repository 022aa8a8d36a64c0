#pragma once

#include <mpi.h>

namespace rankfit::mpi {

/// MPI_Comm_f2c that gives MPI_COMM_NULL where MPI would abort: for a handle that names no
/// communicator, and while MPI is not running.
MPI_Comm comm_from_fortran(MPI_Fint handle);

}  // namespace rankfit::mpi
