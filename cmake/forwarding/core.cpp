// The released functions of <rankfit/core.h>. If today's header changes one, this does not compile.

#include <rankfit/core.h>

#include "cmake/forwarding/forward.hpp"

// clang-format off
RANKFIT_FORWARD(const char*, rankfit_version, (), ())
RANKFIT_FORWARD(const char*, rankfit_error_kind, (int status), (status))
RANKFIT_FORWARD(int, rankfit_options_create, (rankfit_options** options), (options))
RANKFIT_FORWARD(int, rankfit_options_set,
  (rankfit_options* options, const char* name, const char* value), (options, name, value))
RANKFIT_FORWARD(void, rankfit_options_set_interrupt,
  (rankfit_options* options, int (*interrupted)(void* context), void* context), (options,
   interrupted, context))
RANKFIT_FORWARD(const char*, rankfit_options_error_message,
  (const rankfit_options* options), (options))
RANKFIT_FORWARD(void, rankfit_options_free, (rankfit_options* options), (options))
RANKFIT_FORWARD(int, rankfit_topology_load,
  (const char* source, rankfit_topology** topology), (source, topology))
RANKFIT_FORWARD(const char*, rankfit_topology_json, (rankfit_topology* topology), (topology))
RANKFIT_FORWARD(const char*, rankfit_topology_svg, (rankfit_topology* topology), (topology))
RANKFIT_FORWARD(const char*, rankfit_topology_error_message,
  (const rankfit_topology* topology), (topology))
RANKFIT_FORWARD(void, rankfit_topology_free, (rankfit_topology* topology), (topology))
RANKFIT_FORWARD(int, rankfit_plan_create,
  (const rankfit_topology* topology, int ranks, const rankfit_options* options, rankfit_plan**
   plan), (topology, ranks, options, plan))
RANKFIT_FORWARD(int, rankfit_audit_launched,
  (int gpu_count, const int ordinals[], const rankfit_options* options, rankfit_plan** audit),
   (gpu_count, ordinals, options, audit))
RANKFIT_FORWARD(int, rankfit_audit_over,
  (const rankfit_communicator* job, int gpu_count, const int ordinals[], const rankfit_options*
   options, rankfit_plan** audit), (job, gpu_count, ordinals, options, audit))
RANKFIT_FORWARD(int, rankfit_plan_rank_count, (const rankfit_plan* plan), (plan))
RANKFIT_FORWARD(int, rankfit_plan_placement,
  (const rankfit_plan* plan, int index, rankfit_placement** placement), (plan, index, placement))
RANKFIT_FORWARD(int, rankfit_plan_finding_count, (const rankfit_plan* plan), (plan))
RANKFIT_FORWARD(const char*, rankfit_plan_finding_code,
  (const rankfit_plan* plan, int index), (plan, index))
RANKFIT_FORWARD(const char*, rankfit_plan_finding_severity,
  (const rankfit_plan* plan, int index), (plan, index))
RANKFIT_FORWARD(const char*, rankfit_plan_finding_message,
  (const rankfit_plan* plan, int index), (plan, index))
RANKFIT_FORWARD(const char*, rankfit_plan_json, (rankfit_plan* plan), (plan))
RANKFIT_FORWARD(const char*, rankfit_plan_svg, (rankfit_plan* plan), (plan))
RANKFIT_FORWARD(const char*, rankfit_plan_error_message, (const rankfit_plan* plan), (plan))
RANKFIT_FORWARD(void, rankfit_plan_free, (rankfit_plan* plan), (plan))
RANKFIT_FORWARD(int, rankfit_place_launched,
  (const rankfit_options* options, rankfit_placement** placement), (options, placement))
RANKFIT_FORWARD(int, rankfit_place_over,
  (const rankfit_communicator* job, const rankfit_options* options, rankfit_placement** placement),
   (job, options, placement))
RANKFIT_FORWARD(int, rankfit_place_near,
  (const char* gpu, const rankfit_options* options, rankfit_placement** placement), (gpu, options,
   placement))
RANKFIT_FORWARD(int, rankfit_split,
  (const rankfit_placement* placement, int count, int index, rankfit_placement** part), (placement,
   count, index, part))
RANKFIT_FORWARD(const void*, rankfit_save,
  (rankfit_placement* placement, size_t* length), (placement, length))
RANKFIT_FORWARD(int, rankfit_restore,
  (const void* bytes, size_t length, rankfit_placement** placement), (bytes, length, placement))
RANKFIT_FORWARD(int, rankfit_apply,
  (rankfit_placement* placement, int memory_policy), (placement, memory_policy))
RANKFIT_FORWARD(int, rankfit_compute_environment,
  (rankfit_placement* placement, const char* const inherited[], const rankfit_options* options),
   (placement, inherited, options))
RANKFIT_FORWARD(int, rankfit_variable_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(const char*, rankfit_variable_name,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_variable_value,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(int, rankfit_rank, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_local_rank, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(const char*, rankfit_host, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_core_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_cpu_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_cpu,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(int, rankfit_numa_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_numa,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(int, rankfit_gpu_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_gpu_ordinal,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_gpu_id,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_gpu_uuid,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_gpu_distance,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(int, rankfit_nic_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(const char*, rankfit_nic_name,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(int, rankfit_finding_count, (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(const char*, rankfit_finding_code,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_finding_severity,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_finding_message,
  (const rankfit_placement* placement, int index), (placement, index))
RANKFIT_FORWARD(const char*, rankfit_json, (rankfit_placement* placement), (placement))
RANKFIT_FORWARD(const char*, rankfit_error_message,
  (const rankfit_placement* placement), (placement))
RANKFIT_FORWARD(void, rankfit_free, (rankfit_placement* placement), (placement))
RANKFIT_FORWARD(int, rankfit_order_create,
  (const rankfit_communicator* job, int count, const int peers[], const int64_t bytes[], const
   rankfit_options* options, rankfit_order** order), (job, count, peers, bytes, options, order))
RANKFIT_FORWARD(int, rankfit_order_create_cart,
  (const rankfit_communicator* job, int ndims, const int dims[], const int periods[], const int64_t
   face_bytes[], const rankfit_options* options, rankfit_order** order), (job, ndims, dims, periods,
   face_bytes, options, order))
RANKFIT_FORWARD(int, rankfit_order_rank, (const rankfit_order* order), (order))
RANKFIT_FORWARD(int, rankfit_order_successor, (const rankfit_order* order), (order))
RANKFIT_FORWARD(const char*, rankfit_order_json, (rankfit_order* order), (order))
RANKFIT_FORWARD(const char*, rankfit_order_error_message, (const rankfit_order* order), (order))
RANKFIT_FORWARD(void, rankfit_order_free, (rankfit_order* order), (order))
// clang-format on
