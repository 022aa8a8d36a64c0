#pragma once

#include <functional>
#include <optional>
#include <rankfit/topology.hpp>
#include <vector>

#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/pci.hpp"

namespace rankfit::sysfs {

/// What several steps of one placement read of a tree. Each part is read when it is first needed
/// and then kept, so only one thread may use a scan, and only with one tree.
class Scan {
 public:
  const CpuSet& online_cpus(const Tree& tree);
  const PciFunctions& pci(const Tree& tree);
  const std::vector<KfdGpu>& kfd_gpus(const Tree& tree);

  /// NVIDIA's driver learns the UUIDs when it first starts, which may be between two steps. This
  /// list and the machine are therefore kept only once the list has all of them.
  std::vector<NvidiaGpu> nvidia_gpus(const Tree& tree);
  MachineFacts machine(const std::function<MachineFacts()>& read);

 private:
  std::optional<CpuSet> online_cpus_;
  std::optional<PciFunctions> pci_;
  std::optional<std::vector<KfdGpu>> kfd_gpus_;
  std::optional<std::vector<NvidiaGpu>> nvidia_gpus_;
  std::optional<MachineFacts> machine_;
};

}  // namespace rankfit::sysfs
