#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <mpi.h>

#include <memory>
#include <rankfit/communicator.hpp>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <rankfit/reorder.hpp>

// As with MPI's own collectives, the thread level decides which threads may call these functions,
// and no two threads may call them at once with the same MPI_Comm.

namespace rankfit {

/// Collective: every rank returns its placement, or every rank throws the same CollectiveError.
/// It reads this machine and asks the GPU driver, so cuInit or hipInit runs, but no context is
/// created. Options that are left as they are take the site's defaults. Nothing is bound; apply()
/// does that.
RANKFIT_API Placement place(MPI_Comm comm, const PlaceOptions& options = {});

/// Collective. The result works on a duplicate of `comm`, so its traffic never meets the caller's,
/// and MPI's failures on it are Errors. It is an Error of kind preflight if MPI is not running, or
/// if `comm` is null or an intercommunicator. After MPI_Finalize, the result can still be
/// destroyed, and any collective on it is an Error of kind preflight. If `comm` comes from an MPI
/// session, destroy the result before that session ends.
RANKFIT_API std::unique_ptr<Communicator> mpi_communicator(MPI_Comm comm);

}  // namespace rankfit

#endif
