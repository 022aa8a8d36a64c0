#pragma once

/* The C interface over MPI. <rankfit/core.h> has the options, and all that reads a placement.
   As with MPI's own collectives, the thread level decides which threads may call these functions,
   and no two threads may call them at once with the same communicator. */

#include <mpi.h>
#include <rankfit/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Flags of rankfit_place. Without a CPU flag, each rank keeps the CPUs that it has. */
enum {
  RANKFIT_REQUIRE_GPU = 1, /* if this rank sees no GPU, every rank fails */
  RANKFIT_DIVIDE_CPUS = 2, /* share out the CPUs that the node's ranks hold between them */
  RANKFIT_WIDEN_CPUS = 4   /* share out all that their cpusets permit; not with the flag above */
};

/* Collective: all ranks return the same code. It sets *placement after a failure too, to carry the
   message, so always pass that to rankfit_free. It asks the GPU driver in this process. */
RANKFIT_API int rankfit_place(MPI_Comm comm, int flags, rankfit_placement** placement);
/* The same, with options in place of flags. */
RANKFIT_API int rankfit_place_with(MPI_Comm comm, const rankfit_options* options,
                                   rankfit_placement** placement);

/* The same, for a Fortran communicator. A handle that names none is RANKFIT_ERROR_PREFLIGHT. */
RANKFIT_API int rankfit_place_f(MPI_Fint comm, int flags, rankfit_placement** placement);
RANKFIT_API int rankfit_place_with_f(MPI_Fint comm, const rankfit_options* options,
                                     rankfit_placement** placement);

#ifdef __cplusplus
}
#endif
