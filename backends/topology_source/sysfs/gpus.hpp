#pragma once

#include <rankfit/devices.hpp>

#include "backends/topology_source/sysfs/pci.hpp"

// The GPUs that each vendor's kernel driver lists. The machine's GPUs and a process's visible ones
// both come from here, so they have the same ids.
namespace rankfit::sysfs {

struct NvidiaGpu {
  PciAddress pci;
  std::string name;
  std::string uuid;          ///< "GPU-..."; empty until the driver has learnt it
  std::optional<int> minor;  ///< of /dev/nvidiaN; not an ordinal
  bool excluded = false;     ///< the driver was told to leave it alone
  /// Where there are several, the kth is partition k. No file has their UUIDs.
  std::size_t mig_instances = 0;
};

/// From proc/driver/nvidia, in PCI order.
std::vector<NvidiaGpu> nvidia_gpus(const Tree& tree);

struct KfdGpu {
  GpuId id;
  int node = 0;      ///< in KFD's topology
  std::string uuid;  ///< "GPU-" and 16 digits, or empty; a device's partitions may share it
  std::optional<int> render_minor;  ///< of /dev/dri/renderDN
  unsigned pci_device = 0;
  int compute_units = 0;
};

/// One for each partition, in KFD's order, which is ROCR_VISIBLE_DEVICES's. KFD keeps a process
/// from reading the nodes that its device cgroup denies, so those are left out.
std::vector<KfdGpu> kfd_gpus(const Tree& tree);

/// The tiles of an Intel GPU; at least 1. Where there are several, tile k is partition k.
int intel_tiles(const Tree& tree, const PciDevice& gpu);

}  // namespace rankfit::sysfs
