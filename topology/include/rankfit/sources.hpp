#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <optional>
#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit {

/// Where one rank's process stands on its machine.
struct ProcessFacts {
  std::string host;
  CpuSet cpus;     ///< those that it holds: its threads' masks and its OpenMP places
  CpuSet allowed;  ///< those that its cpuset permits
  std::optional<int> launcher_local_size;  ///< the job's ranks on this node, if the launcher says
  /// The scheduler gave the job only some of `allowed`, so the rest may belong to other jobs.
  bool shares_node = false;
};

/// Tells a rank about its machine. Failures are Errors of kind topology, or input for a bad file.
class RANKFIT_API TopologySource {
 public:
  virtual ~TopologySource() = default;

  /// The pipeline asks only one rank of each node for this.
  [[nodiscard]] virtual Topology topology() const = 0;

  /// By default, a process that holds every allowed CPU.
  [[nodiscard]] virtual ProcessFacts process() const {
    const Topology machine = topology();
    return {machine.facts().name, machine.allowed_cpus(), machine.allowed_cpus(), std::nullopt};
  }

  /// topology() with the GPUs' links, where reading them is slow. The pipeline asks for this only
  /// when links can change its answer.
  [[nodiscard]] virtual Topology topology_with_links() const { return topology(); }
};

struct VisibleGpu {
  GpuId id;  ///< a source that cannot number a partition leaves it out, and the UUID decides
  Vendor vendor = Vendor::nvidia;
  std::string name;
  std::string uuid;  ///< as the vendor's visibility variable spells it; empty if there is none
  /// What names it in the vendor's variable where the UUID cannot: "3", or "1.0" for a tile.
  std::string runtime_index;
};

enum class DriverState {
  ready,      ///< at least one GPU is visible
  no_driver,  ///< none is installed
  stub,       ///< the library found is a toolkit's stub, which is only for linking
  no_device,  ///< the driver works, and this process sees no GPU
};

struct VisibleGpus {
  DriverState state = DriverState::no_driver;
  std::vector<VisibleGpu> gpus;  ///< in the order of this process's ordinals
  std::string detail;            ///< what was asked and what it answered, in words for the user
  std::vector<GpuId> denied;     ///< GPUs of the node that the device cgroup keeps from it
  /// CUDA's indexes are an MPS server's, so only UUIDs are sure to name the right GPUs.
  bool is_behind_mps = false;
  /// `gpus` are all that the process can open, so its list hides none.
  bool is_complete = false;
};

/// Tells a rank which GPUs it sees. A driver that fails is an Error of kind device, never "none".
class RANKFIT_API DeviceSource {
 public:
  virtual ~DeviceSource() = default;

  [[nodiscard]] virtual VisibleGpus visible_gpus() const = 0;
};

}  // namespace rankfit

#endif
