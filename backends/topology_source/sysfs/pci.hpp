#pragma once

#include <map>

#include "backends/topology_source/hardware.hpp"
#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit::sysfs {

struct PciDevice {
  PciAddress address;
  PciIds ids;
  std::string folder;  ///< its own, under sys/devices where the tree has that; ends in '/'
};

/// The display, accelerator and network devices, in PCI order. Most others cost one file.
std::vector<PciDevice> pci_devices(const Tree& tree);

/// The device with this address, if the tree has it and it is of those kinds.
std::optional<PciDevice> pci_device(const Tree& tree, const PciAddress& address);

/// The Data Direct functions of ConnectX-8 adapters, which are of no such kind. In PCI order.
std::vector<PciDevice> data_direct_functions(const Tree& tree);

/// Finds where devices sit, and reads a bridge that several share only once.
class PciBus {
 public:
  explicit PciBus(const Tree& tree) : tree_(tree) {}

  [[nodiscard]] PciLocation locate(const PciDevice& device);

 private:
  const PciLink& link(const PciAddress& address, std::string_view folder);

  const Tree& tree_;
  std::map<PciAddress, PciLink> links_;
};

/// Keeps pci_devices() of one tree, so that a process reads its machine and its GPUs from one scan.
class PciScan {
 public:
  const std::vector<PciDevice>& devices(const Tree& tree) {
    if (!devices_) devices_ = pci_devices(tree);
    return *devices_;
  }

 private:
  std::optional<std::vector<PciDevice>> devices_;
};

}  // namespace rankfit::sysfs
