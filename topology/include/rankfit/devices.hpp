#pragma once

#include <optional>
#include <rankfit/pci.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

/// In order of preference, where a machine has as many GPUs of one as of another.
enum class Vendor { nvidia, amd, intel };

RANKFIT_API std::string_view to_string(Vendor vendor);

/// The vendor, if these PCI ids are a compute GPU's. `pci_class` is class and subclass: 0x0302.
RANKFIT_API std::optional<Vendor> gpu_vendor(unsigned pci_vendor, unsigned pci_class);

/// "0000:c1:00.0", or "0000:c1:00.0/2" for a partition (MIG, CPX, a tile).
struct RANKFIT_API GpuId {
  PciAddress pci;
  std::optional<int> partition;

  static GpuId parse(std::string_view text);
  bool operator==(const GpuId&) const = default;
  auto operator<=>(const GpuId&) const = default;
};

RANKFIT_API std::string to_string(const GpuId& id);

struct Gpu {
  GpuId id;
  Vendor vendor = Vendor::nvidia;
  std::string name;  ///< the model, if known
  std::string uuid;  ///< as the vendor's visibility variable spells it; empty if unknown
  PciLocation location;
};

enum class Fabric { infiniband, slingshot, omni_path, efa, roce, ethernet };

RANKFIT_API std::string_view to_string(Fabric fabric);

enum class PortState { unknown, up, down };

struct NicPort {
  int number = 1;
  PortState state = PortState::unknown;
  int megabits = 0;  ///< the line rate in Mbit/s; 0 if unknown
};

struct RANKFIT_API Nic {
  std::string name;  ///< what transports call it (mlx5_0, cxi0, eth0), else its PCI address
  Fabric fabric = Fabric::ethernet;
  std::vector<NicPort> ports;
  PciLocation location;
  std::vector<std::string> aliases;  ///< its other names, such as ib0 or hsn0
  /// Set on an SR-IOV virtual function whose physical function is visible too.
  std::optional<PciAddress> physical_function;

  /// False only when every port is known to be down.
  [[nodiscard]] bool usable() const;
  /// The rate of its fastest port that is not down.
  [[nodiscard]] int megabits() const;
  /// Whether `text` is its name, an alias or its PCI address.
  [[nodiscard]] bool answers_to(std::string_view text) const;
};

}  // namespace rankfit
