#pragma once

#include <rankfit/live_devices.hpp>

#include "backends/device_source/procfs/machine_files.hpp"

namespace rankfit {

/// What live_devices() answers, over files and runtimes that a test can replace.
VisibleGpus discover_gpus(const MachineFiles& files, const DeviceSource& cuda,
                          const DeviceSource& hip, DeviceDiscovery discovery,
                          std::optional<Vendor> vendor = std::nullopt);

/// The same with the runtimes that are installed.
VisibleGpus discover_gpus(const MachineFiles& files, DeviceDiscovery discovery,
                          std::optional<Vendor> vendor);

}  // namespace rankfit
