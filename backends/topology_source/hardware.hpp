#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <rankfit/topology.hpp>
#include <string_view>

// What every source of machines needs to know about hardware, so that all of them agree.
namespace rankfit {

struct PciIds {
  unsigned pci_class = 0;  ///< class and subclass: 0x0207
  unsigned vendor = 0;
  unsigned device = 0;
};

/// The second PCI function through which a ConnectX-8 reaches GPU memory.
inline constexpr PciIds data_direct_ids{0x0801, 0x15b3, 0x2100};

/// Reads "0x10de" or "10de"; 0 for anything else.
unsigned parse_pci_id(std::string_view text);

/// gpu_vendor(), and also Intel's discrete cards, which have the same class as its integrated
/// graphics.
std::optional<Vendor> gpu_vendor_at(const PciAddress& address, const PciIds& ids);

/// The device, if it is no GPU but does compute: an FPGA, a TPU or the like.
std::optional<Accelerator> other_accelerator(const PciAddress& address, const PciIds& ids);

/// The Accelerator::description of a GPU that can run nothing until it is given a MIG instance.
inline constexpr std::string_view empty_mig_gpu = "GPU in MIG mode without instances";

/// Makes such a GPU one of the other accelerators. Its place stays known, for a process that sees
/// an instance which the files do not show.
void set_aside_empty_mig_gpu(const PciAddress& address, MachineFacts& facts);

/// The kind of a node's memory, from its bandwidth and that of the ordinary memory beside the same
/// CPUs, in any one unit. Nothing if either is 0.
std::optional<MemoryKind> memory_kind_by_bandwidth(std::uint64_t own, std::uint64_t ordinary);

/// The fabric, if the device is a NIC that MPI could use. `rdma`: it has a verbs device.
std::optional<Fabric> nic_fabric(const PciIds& ids, bool rdma);

/// Effective MB/s from the kernel's words for a link's speed ("8 GT/s", "16.0 GT/s PCIe",
/// "Unknown speed"); 0 if there are none.
int named_link_mbps(std::string_view speed, int lanes);

/// From the number that verbs gives a port's state.
PortState verbs_port_state(std::optional<int> state);

/// Whether two cores with these top speeds are of different kinds. The favoured cores of an
/// ordinary processor boost higher than the others, but by less than this.
constexpr bool differ_in_kind(long slower, long faster) { return slower * 100 < faster * 85; }

/// The CPUs of a hybrid processor's slower cores, from the CPUs that have each top speed.
CpuSet efficiency_cpus(const std::map<int, CpuSet>& cpus_by_speed);

/// Finds the one nearest NUMA node. Where several tie, nothing is known.
class NearestNode {
 public:
  void consider(int node, std::uint64_t distance) {
    if (distance == least_) node_.reset();
    if (distance < least_) node_ = node;
    least_ = std::min(least_, distance);
  }
  [[nodiscard]] std::optional<int> node() const { return node_; }
  [[nodiscard]] std::uint64_t distance() const { return least_; }

 private:
  std::optional<int> node_;
  std::uint64_t least_ = UINT64_MAX;
};

}  // namespace rankfit
