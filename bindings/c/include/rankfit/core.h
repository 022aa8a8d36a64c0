#pragma once

/* The C interface that needs no MPI. <rankfit/rankfit.h> adds the calls that take an MPI_Comm.

   A function that makes a handle returns a status, and sets the handle after a failure too, to
   carry the message: always free it. A handle that failed or is NULL reads as empty. An index
   starts at 0, and one that is out of range gives -1 or "". Strings belong to their handle, and
   last until it is changed or freed. Only one thread at a time may use a handle through a pointer
   that is not const. No function here starts a GPU driver in the calling process. */

#include <rankfit/export.h>
#include <rankfit/version.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct RankfitOptions rankfit_options;
typedef struct RankfitTopology rankfit_topology;
/* The placements of several ranks, as planned or as an audit found them. */
typedef struct RankfitPlan rankfit_plan;
/* What one rank gets. */
typedef struct RankfitPlacement rankfit_placement;
/* A rank's number in a better order of its job. */
typedef struct RankfitOrder rankfit_order;
/* The hosts of a job, in a better order of its nodes. */
typedef struct RankfitNodeOrder rankfit_node_order;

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

/* Memory policies of rankfit_apply; <rankfit/apply.hpp> explains them. */
enum {
  RANKFIT_MEMORY_AS_PLACED = -1, /* that of the option "mem", which is none by default */
  RANKFIT_MEMORY_NONE = 0,
  RANKFIT_MEMORY_LOCAL = 1,
  RANKFIT_MEMORY_PREFERRED = 2,
  RANKFIT_MEMORY_INTERLEAVE = 3,
  RANKFIT_MEMORY_HBM = 4
};

/* The library's RANKFIT_VERSION_STRING, which may be later than the headers'. */
RANKFIT_API const char* rankfit_version(void);

/* The kind of error that a status stands for, such as "input"; "" for any other number. */
RANKFIT_API const char* rankfit_error_kind(int status);

/* Options. Wherever they are an argument, NULL stands for the defaults. */

RANKFIT_API int rankfit_options_create(rankfit_options** options);
/* The same for the options of `rankfit order`, which rankfit_node_order_create takes. */
RANKFIT_API int rankfit_options_create_for_order(rankfit_options** options);

/* Names and values are the command's: "reserve" and "0,8", "no-smt" and "true". In a name, "_" may
   stand for "-". The first failure stays with the handle and fails every call that is given it, on
   all ranks together, so one rank's mistake never leaves the others waiting. */
RANKFIT_API int rankfit_options_set(rankfit_options* options, const char* name, const char* value);

/* `interrupted` is asked about ten times a second during any wait, and before each callback of a
   communicator. If it is not 0, the call ends on this rank with RANKFIT_ERROR_TRANSPORT. */
RANKFIT_API void rankfit_options_set_interrupt(rankfit_options* options,
                                               int (*interrupted)(void* context), void* context);

RANKFIT_API const char* rankfit_options_error_message(const rankfit_options* options);
RANKFIT_API void rankfit_options_free(rankfit_options* options);

/* The ranks of a job, over any transport. All ranks make the same calls in the same order, on the
   thread that called rankfit. A callback returns 0, or else its transport's code for a failure. */
typedef struct RankfitCommunicator rankfit_communicator;
struct RankfitCommunicator {
  size_t struct_size; /* sizeof(rankfit_communicator), so that members can be added at the end */
  void* context;      /* the first argument of each callback */
  int rank;
  int size;
  /* Replaces each word by the least that any rank holds in that position. */
  int (*all_reduce_min)(void* context, int64_t* words, size_t count);
  /* Copies the root's bytes over those of the other ranks. */
  int (*broadcast)(void* context, void* bytes, size_t length, int root);
  /* Rank r's part has lengths[r] bytes, which may be 0, and the parts lie end to end in `all`. Only
     the root is given `all` and `lengths`, and it has a part of its own. */
  int (*scatter)(void* context, const void* all, const size_t* lengths, void* own, size_t length,
                 int root);
  int (*gather)(void* context, const void* own, size_t length, void* all, const size_t* lengths,
                int root);
  /* Describes the ranks that share this rank's node, in ascending order. `node` starts as a copy of
     this struct, so it is enough to set its context, rank and size. NULL if all are on one node. */
  int (*split_by_node)(void* context, rankfit_communicator* node);
  /* Frees a context that split_by_node made. It may be NULL. */
  void (*release)(void* context);
};

/* Machines. */

/* `source` is a file, a folder, "preset:NAME" or "synthetic:DESCRIPTION". NULL or "" is what
   RANKFIT_TOPOLOGY names, else this machine. */
RANKFIT_API int rankfit_topology_load(const char* source, rankfit_topology** topology);

/* Each function that gives JSON or SVG gives "" for a handle that failed, or without memory. */
RANKFIT_API const char* rankfit_topology_json(rankfit_topology* topology);
RANKFIT_API const char* rankfit_topology_svg(rankfit_topology* topology);

RANKFIT_API const char* rankfit_topology_error_message(const rankfit_topology* topology);
RANKFIT_API void rankfit_topology_free(rankfit_topology* topology);

/* Plans and audits. */

/* Plans `ranks` ranks; 0 is one for each GPU, else for each NUMA node. Without a topology they are
   workers of this process: they get its CPUs, and the GPUs that it sees under its ordinals. */
RANKFIT_API int rankfit_plan_create(const rankfit_topology* topology, int ranks,
                                    const rankfit_options* options, rankfit_plan** plan);

/* Collective: judges the ranks of this node as they stand, and gives each the node's result.
   `ordinals` has the GPUs that this rank uses. If it is NULL, the audit assumes device "local rank
   modulo GPUs". A rank is not blamed for following its placement options. The two forms find the
   ranks as rankfit_place_launched and rankfit_place_over do. */
RANKFIT_API int rankfit_audit_launched(int gpu_count, const int ordinals[],
                                       const rankfit_options* options, rankfit_plan** audit);
RANKFIT_API int rankfit_audit_over(const rankfit_communicator* job, int gpu_count,
                                   const int ordinals[], const rankfit_options* options,
                                   rankfit_plan** audit);

RANKFIT_API int rankfit_plan_rank_count(const rankfit_plan* plan);
/* The placement is a handle of its own, which may outlive the plan. */
RANKFIT_API int rankfit_plan_placement(const rankfit_plan* plan, int index,
                                       rankfit_placement** placement);

RANKFIT_API int rankfit_plan_finding_count(const rankfit_plan* plan);
RANKFIT_API const char* rankfit_plan_finding_code(const rankfit_plan* plan, int index);
RANKFIT_API const char* rankfit_plan_finding_severity(const rankfit_plan* plan, int index);
RANKFIT_API const char* rankfit_plan_finding_message(const rankfit_plan* plan, int index);

RANKFIT_API const char* rankfit_plan_json(rankfit_plan* plan);
/* The drawing shows the first node. It is "" for an audit. */
RANKFIT_API const char* rankfit_plan_svg(rankfit_plan* plan);

RANKFIT_API const char* rankfit_plan_error_message(const rankfit_plan* plan);
RANKFIT_API void rankfit_plan_free(rankfit_plan* plan);

/* Placements. None of the functions that make one binds anything. */

/* Collective over the job's ranks on this node, which are found from the launcher's variables. A
   process without a launcher is alone. All of them return the same status. */
RANKFIT_API int rankfit_place_launched(const rankfit_options* options,
                                       rankfit_placement** placement);
/* Collective over `job`. All its ranks return the same status, unless a callback fails. */
RANKFIT_API int rankfit_place_over(const rankfit_communicator* job, const rankfit_options* options,
                                   rankfit_placement** placement);

/* For a worker whose GPU is already chosen: that GPU's share of this process's CPUs. `gpu` is an
   ordinal such as "1", a UUID or its start, or a PCI address. Not collective. */
RANKFIT_API int rankfit_place_near(const char* gpu, const rankfit_options* options,
                                   rankfit_placement** placement);

/* Part `index` of `count` of the placement's cores, with the same GPUs and NICs. */
RANKFIT_API int rankfit_split(const rankfit_placement* placement, int count, int index,
                              rankfit_placement** part);

/* The placement as bytes for another process that has the same version of rankfit, and back. */
RANKFIT_API const void* rankfit_save(rankfit_placement* placement, size_t* length);
RANKFIT_API int rankfit_restore(const void* bytes, size_t length, rankfit_placement** placement);

/* Binds this process's threads to the placement's CPUs and sets the calling thread's memory policy.
   Not collective. A refused memory policy is no failure; it adds a finding. */
RANKFIT_API int rankfit_apply(rankfit_placement* placement, int memory_policy);

/* Works out which variables `rankfit run` would change for a program with this placement. It sets
   none, and may add findings. `inherited` has the form of `environ`; NULL is this process's own.
   `options` override those that the placement was made with. */
RANKFIT_API int rankfit_compute_environment(rankfit_placement* placement,
                                            const char* const inherited[],
                                            const rankfit_options* options);
RANKFIT_API int rankfit_variable_count(const rankfit_placement* placement);
RANKFIT_API const char* rankfit_variable_name(const rankfit_placement* placement, int index);
/* NULL for a variable that is to be unset. */
RANKFIT_API const char* rankfit_variable_value(const rankfit_placement* placement, int index);

RANKFIT_API int rankfit_rank(const rankfit_placement* placement);
RANKFIT_API int rankfit_local_rank(const rankfit_placement* placement);
RANKFIT_API const char* rankfit_host(const rankfit_placement* placement);

/* How many cores the CPUs are on. */
RANKFIT_API int rankfit_core_count(const rankfit_placement* placement);

/* How many compute threads to start: one for each core, within the rank's part of a CPU quota. */
RANKFIT_API int rankfit_thread_count(const rankfit_placement* placement);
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

RANKFIT_API const char* rankfit_json(rankfit_placement* placement);

/* Why the last call that made or changed the placement failed; "" if it did not. A failure that
   all ranks share starts with the lowest rank that failed: "rank 5: ". */
RANKFIT_API const char* rankfit_error_message(const rankfit_placement* placement);
RANKFIT_API void rankfit_free(rankfit_placement* placement);

/* Rank order. No process moves: each takes a new number, and with it the work of the rank that had
   that number. Both forms are collective. */

/* This rank sends bytes[i] to peers[i]. */
RANKFIT_API int rankfit_order_create(const rankfit_communicator* job, int count, const int peers[],
                                     const int64_t bytes[], const rankfit_options* options,
                                     rankfit_order** order);
/* For a halo exchange on a grid that is numbered as by MPI_Cart_create. `periods` may be NULL.
   `face_bytes` has what a rank sends a neighbour along each axis, or is NULL if they are equal. */
RANKFIT_API int rankfit_order_create_cart(const rankfit_communicator* job, int ndims,
                                          const int dims[], const int periods[],
                                          const int64_t face_bytes[],
                                          const rankfit_options* options, rankfit_order** order);

/* This process's new number. */
RANKFIT_API int rankfit_order_rank(const rankfit_order* order);
/* The old number of the process that takes over this one's old number. */
RANKFIT_API int rankfit_order_successor(const rankfit_order* order);
RANKFIT_API const char* rankfit_order_json(rankfit_order* order);

RANKFIT_API const char* rankfit_order_error_message(const rankfit_order* order);
RANKFIT_API void rankfit_order_free(rankfit_order* order);

/* The order of whole nodes, as `rankfit order --whole-nodes` finds it. It is not collective: every
   process that gives the same options gets the same order. */

RANKFIT_API int rankfit_node_order_create(const rankfit_options* options,
                                          rankfit_node_order** order);

RANKFIT_API int rankfit_node_order_node_count(const rankfit_node_order* order);
RANKFIT_API const char* rankfit_node_order_host(const rankfit_node_order* order, int node_rank);
/* Finds the calling process's node. It fails if the order leaves that node out. */
RANKFIT_API int rankfit_node_order_own_rank(rankfit_node_order* order, int* node_rank);
RANKFIT_API const char* rankfit_node_order_json(rankfit_node_order* order);

RANKFIT_API const char* rankfit_node_order_error_message(const rankfit_node_order* order);
RANKFIT_API void rankfit_node_order_free(rankfit_node_order* order);

#ifdef __cplusplus
}
#endif
