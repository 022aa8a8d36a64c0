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

/// The functions on the PCI bus, in PCI order.
struct PciFunctions {
  std::vector<PciDevice> devices;  ///< the display, accelerator and network devices
  std::vector<PciDevice> others;   ///< without ids, so that most of them cost one file
};

PciFunctions pci_functions(const Tree& tree);

/// The function with this address, if the tree has it and it is one of `PciFunctions::devices`.
std::optional<PciDevice> pci_device(const Tree& tree, const PciAddress& address);

/// The Data Direct functions of ConnectX-8 adapters, which are among the `others`.
std::vector<PciDevice> data_direct_functions(const Tree& tree, const PciFunctions& functions);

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

}  // namespace rankfit::sysfs
