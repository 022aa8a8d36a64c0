#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <functional>
#include <optional>
#include <rankfit/placement.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// For `gpus_per_rank` and `nics_per_rank`.
inline constexpr int all_devices = -1;

/// For `cores_per_rank`: equal shares of all the node's cores, each as near its GPU as can be.
inline constexpr int all_cores = -1;
/// For `cores_per_rank`: the largest share that every rank can have inside its NUMA node.
inline constexpr int equal_cores = -2;

/// How errors and advice name an option.
enum class OptionStyle {
  fields,  ///< as a program does: cores_per_rank=4
  flags,   ///< as the command does: --cores-per-rank 4
};

/// The command's placement options, one for one. In a collective placement each rank may have its
/// own `cores_per_rank`, `gpus_per_rank` and `nics_per_rank`; a node's ranks must agree on the
/// rest.
struct PlanOptions {
  std::optional<CpuSet> cpus;     ///< use only these
  CpuSet reserve;                 ///< leave out the cores that these CPUs are on
  std::vector<GpuId> gpus;        ///< use only these; an address stands for all its partitions
  std::vector<std::string> nics;  ///< use only these: names or PCI addresses
  std::optional<int> cores_per_rank;
  int gpus_per_rank = 1;
  int nics_per_rank = 1;
  bool no_smt = false;  ///< one thread of each core
  bool oversubscribe = false;
  std::string map_by;   ///< a pattern such as "ppr:2:socket:PE=3"; empty for the automatic plan
  std::string rank_by;  ///< "slot" (the default), "node" or a level
  std::string bind_to;  ///< "none" or a level
  std::vector<int> gpu_indexes;  ///< as `gpus`, by index in Topology::gpus()
  OptionStyle style = OptionStyle::fields;
};

/// Which CPUs a collective placement may hand out.
enum class CpuPolicy {
  keep,    ///< none: each rank keeps its own, and only GPUs and NICs are picked
  divide,  ///< those that the node's ranks hold between them
  widen,   ///< all that the ranks' cpusets permit
};

enum class MemoryPolicy {
  none,        ///< apply() leaves the policy alone; read back, it is the kernel's default
  local,       ///< pages come only from the given NUMA nodes
  preferred,   ///< from the given nodes while those have room
  interleave,  ///< from each of the given nodes in turn
  /// For apply() only: `preferred`, over the high-bandwidth memory beside the placement's CPUs.
  hbm,
};

using LogCallback = std::function<void(Severity, std::string_view message)>;

/// The ranks of a node pass the same `cpu_policy`.
struct PlaceOptions {
  CpuPolicy cpu_policy = CpuPolicy::keep;
  bool require_gpu = false;  ///< if this rank sees no GPU, every rank fails
  PlanOptions plan;          ///< under CpuPolicy::keep, only its GPU and NIC options may be set
  LogCallback log;           ///< told this rank's pick and findings
  /// Options by their names on the command line, such as {"gpus-per-rank", "1"}. They override the
  /// fields above, and unlike those they override a site's default even with the built-in value.
  std::vector<OptionSetting> settings;
};

}  // namespace rankfit

#endif
