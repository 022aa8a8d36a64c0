#pragma once

#include <rankfit/devices.hpp>
#include <span>
#include <vector>

// The published rates and wiring of links between GPUs, for sources that do not give them.
namespace rankfit {

/// Megabytes a second over one NVLink in one direction, from CUDA's compute capability (80
/// for 8.0).
int nvlink_mbps_of_capability(int capability);

/// The same from a GPU's PCI device id.
int nvlink_mbps_of_model(unsigned pci_device);

inline constexpr unsigned first_mi300_device = 0x74a0;

/// Megabytes a second over one xGMI link in one direction, from the PCI device id.
int xgmi_mbps_of_model(unsigned pci_device);

/// The links between the eight dies, in PCI order, of four MI250X modules on one board.
std::vector<GpuLink> mi250x_links(std::span<const Gpu> dies);

/// Replaces the xGMI links that a source gives without their widths by the published ones, if
/// `gpus` are the eight dies of an HPE Cray EX235a blade. Returns whether they are.
bool use_published_xgmi(std::span<const Gpu> gpus, std::vector<GpuLink>& links);

}  // namespace rankfit
