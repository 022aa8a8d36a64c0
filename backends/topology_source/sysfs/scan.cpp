#include "backends/topology_source/sysfs/scan.hpp"

#include <algorithm>

#include "backends/topology_source/sysfs/parts.hpp"

namespace rankfit::sysfs {

const CpuSet& Scan::online_cpus(const Tree& tree) {
  if (!online_cpus_) online_cpus_ = sysfs::online_cpus(tree);
  return *online_cpus_;
}

const PciFunctions& Scan::pci(const Tree& tree) {
  if (!pci_) pci_ = pci_functions(tree);
  return *pci_;
}

const std::vector<KfdGpu>& Scan::kfd_gpus(const Tree& tree) {
  if (!kfd_gpus_) kfd_gpus_ = sysfs::kfd_gpus(tree);
  return *kfd_gpus_;
}

std::vector<NvidiaGpu> Scan::nvidia_gpus(const Tree& tree) {
  if (nvidia_gpus_) return *nvidia_gpus_;
  std::vector<NvidiaGpu> gpus = sysfs::nvidia_gpus(tree);
  const auto awaits_uuid = [](const NvidiaGpu& gpu) { return gpu.uuid.empty() && !gpu.excluded; };
  if (std::ranges::none_of(gpus, awaits_uuid)) nvidia_gpus_ = gpus;
  return gpus;
}

MachineFacts Scan::machine(const std::function<MachineFacts()>& read) {
  if (machine_) return *machine_;
  MachineFacts facts = read();
  if (nvidia_gpus_) machine_ = facts;
  return facts;
}

}  // namespace rankfit::sysfs
