#pragma once

#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit::presets {

/// A symmetric machine, numbered as Linux does on x86: every core's first thread, then the second.
struct CpuShape {
  int packages = 1;
  int cores = 1;  ///< of the whole machine
  int threads = 1;
  int cores_per_node = 1;
  int cores_per_l3 = 1;
};

/// Where a device is plugged in, by PCI bus number.
struct Slot {
  int numa = 0;
  int host_bus = 0;
  std::vector<int> buses;  ///< of each switch from the root port down, then the device's own
  int domain = 0;
  int function = 0;
};

/// Assembles the facts of a preset. Every PCIe link is x16 at one speed.
class Model {
 public:
  Model(std::string name, CpuShape shape, double gigatransfers);

  /// Every thread of `count` cores.
  [[nodiscard]] CpuSet cores(int first, int count) const;
  void add_node(NumaNode node) { facts_.numa_nodes.push_back(std::move(node)); }
  Gpu& add_gpu(Vendor vendor, std::string name, const Slot& slot, std::optional<int> tile = {});
  /// Names it as Linux would the `number`th of its kind.
  void add_nic(Fabric fabric, int number, int gigabits, const Slot& slot);
  /// `count` NVLinks of 25 GB/s between two GPUs, by the order in which they were added.
  void add_nvlinks(int from, int to, int count);
  void add_nvlinks_between_all(int count);
  void add_nvlinks_to_switches(int count, int mbps_each = 25'000);
  void add_link(const GpuLink& link) { facts_.gpu_links.push_back(link); }
  [[nodiscard]] const std::vector<Gpu>& gpus() const { return facts_.gpus; }
  [[nodiscard]] Topology build() const { return Topology(facts_); }

 private:
  [[nodiscard]] std::vector<CpuSet> groups_of(int count) const;
  [[nodiscard]] PciLocation locate(const Slot& slot) const;

  CpuShape shape_;
  PciLink link_;
  MachineFacts facts_;
};

}  // namespace rankfit::presets
