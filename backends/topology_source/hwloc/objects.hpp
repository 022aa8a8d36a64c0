#pragma once

#include <rankfit/topology.hpp>
#include <span>
#include <string_view>

#include "backends/topology_source/hwloc/library.hpp"

namespace rankfit::hwloc {

/// A topology that libhwloc has loaded.
struct Loaded {
  const Library& library;
  hwloc_topology_t topology;
  std::span<const std::uint32_t> domains;  ///< see PlainXml

  [[nodiscard]] hwloc_obj_t first(int depth) const { return library.object(topology, depth, 0); }
  [[nodiscard]] CpuSet cpus(hwloc_const_bitmap_t bitmap) const;
};

/// The value of the info with this name, or "".
std::string_view info(std::span<const hwloc_info_s> infos, std::string_view name);
std::string_view info(hwloc_obj_t object, std::string_view name);

/// All but the devices.
MachineFacts read_objects(const Loaded& machine);

/// The address of a PCI device or bridge.
PciAddress address_of(const Loaded& machine, hwloc_obj_t object);

/// One software device for each partition of a GPU, in order. A whole GPU has one or none.
std::vector<hwloc_obj_t> partitions_of(hwloc_obj_t device);

/// Adds the GPUs, NICs and other accelerators, and returns the number of PCI devices that it saw.
int read_devices(const Loaded& machine, MachineFacts& facts);

/// Adds the links between the GPUs that read_devices found.
void read_links(const Loaded& machine, MachineFacts& facts);

}  // namespace rankfit::hwloc
