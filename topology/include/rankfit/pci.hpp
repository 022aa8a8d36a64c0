#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <compare>
#include <cstdint>
#include <optional>
#include <rankfit/cpu_set.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

struct RANKFIT_API PciAddress {
  std::uint32_t domain = 0;
  std::uint8_t bus = 0;
  std::uint8_t device = 0;
  std::uint8_t function = 0;

  /// Reads "0000:c1:00.0" in either letter case, with a domain of up to eight digits or none.
  static std::optional<PciAddress> try_parse(std::string_view text);
  /// As try_parse, but anything else is an Error of kind input.
  static PciAddress parse(std::string_view text);
  bool operator==(const PciAddress&) const = default;
  auto operator<=>(const PciAddress&) const = default;
};

RANKFIT_API std::string to_string(const PciAddress& address);

/// What one device or bridge says of its PCIe link.
struct PciLink {
  int mbps = 0;           ///< effective megabytes a second at full speed and width; 0 if unreadable
  int max_width = 0;      ///< lanes that it has; 0 if unknown
  int trained_width = 0;  ///< lanes in use; 0 if unknown
  bool captured = false;  ///< `mbps` is the speed of one moment, which drops on an idle GPU
};

/// Effective megabytes a second of `lanes` lanes, at NCCL's rates. An unrecognised speed counts as
/// 8 GT/s.
RANKFIT_API int link_mbps(double gigatransfers, int lanes);

struct PciHop {
  PciAddress address;
  PciLink link;
};

/// Best first, with NCCL's names.
enum class PathType {
  pix,  ///< through one PCIe switch at most
  pxb,  ///< through several switches
  phb,  ///< through the CPU, inside one NUMA node
  sys,  ///< across NUMA nodes
  dis,  ///< a NUMA node is unknown; still usable
};

RANKFIT_API std::string_view to_string(PathType type);

/// The type of a path as a source states it, where the bridges that it names do not imply that.
struct StatedPath {
  PciAddress to;
  PathType type = PathType::dis;
};

/// Where a device sits. A source gives `numa`, `near_cpus`, both or neither, and Topology
/// completes them.
struct PciLocation {
  std::vector<PciHop> chain;  ///< the device, then each bridge up to the root port; never empty
  std::string host_bridge;    ///< equal for the devices under one host bridge; empty if unknown
  std::optional<int> numa;    ///< the NUMA node with CPUs that it is local to, if just one
  CpuSet near_cpus;           ///< as exact as the source knows (an L3, say); empty if unknown
  CpuSet local_cpus;          ///< set by Topology: `near_cpus` widened to whole NUMA nodes
  /// Megabytes a second over NVLink-C2C, which takes the data between a GPU and its Grace processor
  /// in place of PCIe; 0 without it. Topology sets it for the models that it knows.
  int c2c_mbps = 0;
  std::vector<StatedPath> stated_paths;  ///< one of a path's two ends is enough

  [[nodiscard]] const PciAddress& address() const { return chain.front().address; }
};

}  // namespace rankfit

#endif
