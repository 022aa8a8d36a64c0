#pragma once

/* The C interface to rankfit::place(MPI_Comm) and rankfit::apply(). */

#include <mpi.h>
#include <rankfit/export.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One rank's placement, or why there is none. */
typedef struct RankfitPlacement rankfit_placement;

/* What the functions return; <rankfit/error.hpp> explains the kinds. */
enum {
  RANKFIT_SUCCESS = 0,
  RANKFIT_ERROR_OTHER = 1,
  RANKFIT_ERROR_INPUT = 2,
  RANKFIT_ERROR_TOPOLOGY = 3,
  RANKFIT_ERROR_DEVICE = 4,
  RANKFIT_ERROR_SYSTEM = 5,
  RANKFIT_ERROR_NOT_BUILT_IN = 6,
  RANKFIT_ERROR_PREFLIGHT = 7,
  RANKFIT_ERROR_WIRE = 8,
  RANKFIT_ERROR_PROTOCOL = 9,
  RANKFIT_ERROR_TRANSPORT = 10
};

/* Flags of rankfit_place. Without a CPU flag, each rank keeps the CPUs that it has. */
enum {
  RANKFIT_REQUIRE_GPU = 1, /* if this rank sees no GPU, every rank fails */
  RANKFIT_DIVIDE_CPUS = 2, /* share out the CPUs that the node's ranks hold between them */
  RANKFIT_WIDEN_CPUS = 4   /* share out all that their cpusets permit */
};

/* Memory policies of rankfit_apply; <rankfit/apply.hpp> explains them. */
enum {
  RANKFIT_MEMORY_NONE = 0,
  RANKFIT_MEMORY_LOCAL = 1,
  RANKFIT_MEMORY_PREFERRED = 2,
  RANKFIT_MEMORY_INTERLEAVE = 3
};

/* Collective: all ranks return the same code. It sets *placement after a failure too, to carry the
   message, so always pass that to rankfit_free. */
RANKFIT_API int rankfit_place(MPI_Comm comm, int flags, rankfit_placement** placement);
/* The same, for a Fortran communicator. */
RANKFIT_API int rankfit_place_f(MPI_Fint comm, int flags, rankfit_placement** placement);

/* Binds this process's threads to the placement's CPUs and sets the calling thread's memory policy.
   Not collective. A refused memory policy is no failure; it adds a finding. */
RANKFIT_API int rankfit_apply(rankfit_placement* placement, int memory_policy);

RANKFIT_API void rankfit_free(rankfit_placement* placement);

/* Why the last rankfit_place or rankfit_apply failed; "" if it did not. */
RANKFIT_API const char* rankfit_error_message(const rankfit_placement* placement);

/* Indexes start at 0. One that is out of range gives -1 or "". Strings belong to the placement, and
   last until it is applied or freed. */

RANKFIT_API int rankfit_local_rank(const rankfit_placement* placement);

RANKFIT_API int rankfit_cpu_count(const rankfit_placement* placement);
RANKFIT_API int rankfit_cpu(const rankfit_placement* placement, int index);

RANKFIT_API int rankfit_numa_count(const rankfit_placement* placement);
RANKFIT_API int rankfit_numa(const rankfit_placement* placement, int index);

RANKFIT_API int rankfit_gpu_count(const rankfit_placement* placement);
/* The argument for cudaSetDevice or hipSetDevice. */
RANKFIT_API int rankfit_gpu_ordinal(const rankfit_placement* placement, int index);
RANKFIT_API const char* rankfit_gpu_id(const rankfit_placement* placement, int index);
RANKFIT_API const char* rankfit_gpu_uuid(const rankfit_placement* placement, int index);
/* "local", "package", "remote" or "unknown". */
RANKFIT_API const char* rankfit_gpu_distance(const rankfit_placement* placement, int index);

RANKFIT_API int rankfit_nic_count(const rankfit_placement* placement);
RANKFIT_API const char* rankfit_nic_name(const rankfit_placement* placement, int index);

RANKFIT_API int rankfit_finding_count(const rankfit_placement* placement);
RANKFIT_API const char* rankfit_finding_code(const rankfit_placement* placement, int index);
/* "note" or "warning". */
RANKFIT_API const char* rankfit_finding_severity(const rankfit_placement* placement, int index);
RANKFIT_API const char* rankfit_finding_message(const rankfit_placement* placement, int index);

#ifdef __cplusplus
}
#endif
