#pragma once

#include <functional>
#include <optional>
#include <rankfit/placement.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// For `gpus_per_rank` and `nics_per_rank`.
inline constexpr int all_devices = -1;

/// The command's placement options, one for one.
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
};

/// Which CPUs a collective placement may hand out.
enum class CpuPolicy {
  keep,    ///< none: each rank keeps its own, and only GPUs and NICs are picked
  divide,  ///< those that the node's ranks hold between them
  widen,   ///< all that the ranks' cpusets permit
};

using LogCallback = std::function<void(Severity, std::string_view message)>;

/// All ranks pass the same options, `require_gpu` and `log` apart.
struct PlaceOptions {
  CpuPolicy cpu_policy = CpuPolicy::keep;
  bool require_gpu = false;  ///< if this rank sees no GPU, every rank fails
  PlanOptions plan;          ///< under CpuPolicy::keep, only its GPU and NIC options may be set
  LogCallback log;           ///< told this rank's pick and findings
};

}  // namespace rankfit
