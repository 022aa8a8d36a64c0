#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <memory>
#include <optional>
#include <rankfit/sources.hpp>

namespace rankfit {

enum class DeviceDiscovery {
  /// Reads /proc and /sys, and starts a driver only where they cannot say which GPUs are visible.
  files_first,
  /// Asks CUDA or HIP, so the ordinals are the runtime's own. That runs cuInit or starts HIP.
  driver,
};

/// The GPUs that this process sees: those of `vendor`, by default of the vendor that the machine
/// has most of. Nothing is read or started until the source is asked. Several threads may ask it at
/// once, as long as none changes the environment.
RANKFIT_API std::unique_ptr<DeviceSource> live_devices(
    DeviceDiscovery discovery = DeviceDiscovery::files_first,
    std::optional<Vendor> vendor = std::nullopt);

}  // namespace rankfit

#endif
