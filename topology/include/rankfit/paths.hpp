#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <optional>
#include <rankfit/topology.hpp>
#include <string_view>

namespace rankfit {

struct Path {
  PathType type = PathType::dis;
  int mbps = 0;           ///< megabytes a second over the slowest link; 0 if one is unreadable
  bool captured = false;  ///< see PciLink::captured

  /// By type, then by bandwidth.
  [[nodiscard]] bool beats(const Path& other) const {
    return type != other.type ? type < other.type : mbps > other.mbps;
  }
};

RANKFIT_API Path path_between(const PciLocation& one, const PciLocation& other);

/// From the CPU memory of one NUMA node, or of any.
RANKFIT_API Path path_from_memory(std::optional<int> numa_node, const PciLocation& device);

/// The lowest hop whose link trained below the width that both of its ends have, or null.
RANKFIT_API const PciHop* degraded_hop(const PciLocation& device);

struct NicPath {
  const Nic* nic = nullptr;  ///< points into the Topology
  Path path;
};

/// The NICs that count by default, which are of one fabric. A fabric is ruled out if another can
/// carry four times as much in all. Of the rest it is the fastest, or the first in Fabric's order
/// where one has no known rate. Plain Ethernet counts only where there is no other. Left out are
/// NICs that are down, have at most half the fabric's best rate or a far narrower PCIe link,
/// or manage NVSwitches, and the virtual functions of a NIC that counts.
RANKFIT_API std::vector<const Nic*> default_nics(const Topology& topology);

/// The default NIC with the best path from the CPU memory of one NUMA node, or of any.
RANKFIT_API std::optional<NicPath> best_nic_for_cpu(const Topology& topology,
                                                    std::optional<int> numa_node = std::nullopt);

/// The default NIC with the best path from one GPU, or from any. An unknown id is an Error.
RANKFIT_API std::optional<NicPath> best_nic_for_gpu(const Topology& topology,
                                                    std::optional<GpuId> gpu = std::nullopt);

}  // namespace rankfit

#endif
