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

/// The same where no runtime may be asked; nothing if one would have to be.
std::optional<VisibleGpus> gpus_from_files(const MachineFiles& files, std::optional<Vendor> vendor);

/// The GPUs by ordinal that the files give, where a driver has found `by_driver`; nothing if the
/// files cannot check that answer.
std::optional<std::vector<GpuId>> ordinals_by_files(const MachineFiles& files,
                                                    const VisibleGpus& by_driver);

}  // namespace rankfit
