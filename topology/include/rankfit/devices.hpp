#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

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
  /// Set by Topology on a display adapter or an integrated GPU beside far stronger GPUs.
  bool minor = false;
  unsigned pci_class = 0;   ///< class and subclass, such as 0x0302; 0 if unknown
  unsigned pci_device = 0;  ///< the vendor's number for the model; 0 if unknown
  int compute_units = 0;    ///< SMs or CUs, of this partition alone; 0 if unknown
  /// A MIG instance: only a part of its GPU, and without peer-to-peer transfers.
  bool mig = false;
};

/// `nvswitch` is NVLink through a switch, and `on_device` joins two partitions of one device.
enum class LinkKind { nvlink, nvswitch, xgmi, xe_link, on_device };

RANKFIT_API std::string_view to_string(LinkKind kind);

/// A direct link between two GPUs. An id without a partition stands for all of the device's.
struct GpuLink {
  GpuId from;
  GpuId to;
  int mbps = 0;  ///< megabytes a second in one direction, summed over the parallel links
  LinkKind kind = LinkKind::nvlink;
  int count = 0;  ///< the number of parallel links; 0 if unknown
};

/// All the NVLinks from one GPU to the machine's NVSwitches, which count as one switch.
struct SwitchLink {
  GpuId gpu;
  int mbps = 0;   ///< megabytes a second in one direction, summed over the links
  int count = 0;  ///< the number of links; 0 if unknown
};

/// A compute device that rankfit does not place, such as an FPGA or a TPU.
struct Accelerator {
  PciAddress address;
  std::string description;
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
  unsigned pci_device = 0;  ///< the vendor's number for the model; 0 if unknown
  /// Set by Topology on a port that manages the machine's NVSwitches and reaches no other node.
  bool management = false;
  /// Where the second PCI function sits through which a ConnectX-8 reaches GPU memory.
  std::optional<PciLocation> data_direct;

  /// Where its paths to GPUs start.
  [[nodiscard]] const PciLocation& gpu_side() const {
    return data_direct ? *data_direct : location;
  }
  /// False only when every port is known to be down.
  [[nodiscard]] bool usable() const;
  /// The rate of its fastest port that is not down.
  [[nodiscard]] int megabits() const;
  /// Whether `text` is its name, an alias or its PCI address.
  [[nodiscard]] bool answers_to(std::string_view text) const;
};

}  // namespace rankfit

#endif
