#pragma once

#include <functional>
#include <optional>
#include <rankfit/sources.hpp>

#include "backends/device_source/procfs/machine_files.hpp"

namespace rankfit {

/// The GPUs that this process sees, under the ordinals that its runtime will give them, without
/// starting a driver here: a process that has run cuInit cannot use CUDA in a forked child. Where
/// files cannot prove the answer, the helper rankfit-gpus in libexec/ asks the driver.
VisibleGpus discover_gpus_in_child(const MachineFiles& files, std::optional<Vendor> vendor,
                                   const std::function<bool()>& interrupted);

}  // namespace rankfit
