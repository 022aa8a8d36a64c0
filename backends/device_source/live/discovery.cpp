#include <algorithm>
#include <exception>
#include <rankfit/error.hpp>

#include "backends/device_source/cuda/cuda_devices.hpp"
#include "backends/device_source/hip/hip_devices.hpp"
#include "backends/device_source/live/discovery.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

struct VendorSources {
  Vendor vendor;
  FileAnswer files;
  const DeviceSource* runtime;  ///< null for Intel
};

/// Only KFD knows the numbers of partitions, and where ROCr has each GPU.
void name_as_kfd_does(std::vector<VisibleGpu>& from_hip, const std::vector<VisibleGpu>& from_kfd) {
  const auto slot = [](const VisibleGpu& gpu) {
    return std::tuple(gpu.id.pci.domain, gpu.id.pci.bus, gpu.id.pci.device);
  };
  if (!std::ranges::equal(from_hip, from_kfd, {}, slot, slot)) return;
  for (std::size_t ordinal = 0; ordinal < from_hip.size(); ++ordinal) {
    from_hip[ordinal].id = from_kfd[ordinal].id;
    from_hip[ordinal].runtime_index = from_kfd[ordinal].runtime_index;
  }
}

VisibleGpus ask_vendor(const VendorSources& sources, DeviceDiscovery discovery) {
  const VisibleGpus& from_files = sources.files.visible;
  if (sources.runtime == nullptr) return from_files;
  const bool files_suffice = sources.files.settled || sources.files.unreachable;
  if (discovery == DeviceDiscovery::files_first && files_suffice) return from_files;

  VisibleGpus answer = sources.runtime->visible_gpus();
  if (sources.vendor == Vendor::amd && sources.files.settled) {
    // HIP is a library on top of the driver: the GPUs work without it, or with one elsewhere.
    if (answer.state == DriverState::no_driver) return from_files;
    name_as_kfd_does(answer.gpus, from_files.gpus);
  }
  if (!sources.files.settled && sources.files.listed > 0) {
    answer.detail += " (" + from_files.detail + ")";
  }
  answer.denied = from_files.denied;
  std::erase_if(answer.denied, [&](const GpuId& id) {
    return std::ranges::count(answer.gpus, id, &VisibleGpu::id) > 0;
  });
  return answer;
}

/// Stands in for a driver, to learn whether discovery would ask one.
class AbsentDriver : public DeviceSource {
 public:
  struct Asked : std::exception {};

  [[nodiscard]] VisibleGpus visible_gpus() const override { throw Asked(); }
};

class LiveDevices : public DeviceSource {
 public:
  LiveDevices(DeviceDiscovery discovery, std::optional<Vendor> vendor)
      : discovery_(discovery), vendor_(vendor) {}

  [[nodiscard]] VisibleGpus visible_gpus() const override {
    return discover_gpus({"/", process_environment()}, discovery_, vendor_);
  }

 private:
  DeviceDiscovery discovery_;
  std::optional<Vendor> vendor_;
};

}  // namespace

VisibleGpus discover_gpus(const MachineFiles& files, const DeviceSource& cuda,
                          const DeviceSource& hip, DeviceDiscovery discovery,
                          std::optional<Vendor> vendor) {
  std::vector<VendorSources> vendors{{Vendor::nvidia, nvidia_from_files(files), &cuda},
                                     {Vendor::amd, amd_from_files(files), &hip},
                                     {Vendor::intel, intel_from_files(files), nullptr}};
  std::erase_if(vendors, [&](const VendorSources& one) { return vendor && one.vendor != vendor; });
  std::ranges::sort(vendors, {}, [&](const VendorSources& one) {
    const int counted = std::max(0, one.files.listed - files.minor_gpus(one.vendor));
    return std::tuple(-counted, files.minor_gpus(one.vendor), one.vendor);
  });

  VisibleGpus none;
  std::exception_ptr failure;
  for (const VendorSources& sources : vendors) {
    try {
      VisibleGpus answer = ask_vendor(sources, discovery);
      answer.is_behind_mps =
          sources.vendor == Vendor::nvidia && !answer.gpus.empty() && files.has_mps_server();
      // A rank from which the machine's GPUs are hidden must not turn to another vendor's.
      if (answer.state == DriverState::ready || sources.files.listed > 0) return answer;
      none.state = std::max(none.state, answer.state);
      add_item(none.detail, "; ", answer.detail);
    } catch (const Error&) {
      // A broken library for GPUs that the machine does not have matters only if it has no others.
      if (sources.files.listed > 0) throw;
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return none;
}

VisibleGpus discover_gpus(const MachineFiles& files, DeviceDiscovery discovery,
                          std::optional<Vendor> vendor) {
  const HipDevices hip(hip_libraries(files.environment()), files.environment());
  return discover_gpus(files, CudaDevices(), hip, discovery, vendor);
}

std::optional<VisibleGpus> gpus_from_files(const MachineFiles& files,
                                           std::optional<Vendor> vendor) {
  try {
    return discover_gpus(files, AbsentDriver(), AbsentDriver(), DeviceDiscovery::files_first,
                         vendor);
  } catch (const AbsentDriver::Asked&) {
    return std::nullopt;
  }
}

std::optional<std::vector<GpuId>> ordinals_by_files(const MachineFiles& files,
                                                    const VisibleGpus& by_driver) {
  if (by_driver.state != DriverState::ready && by_driver.state != DriverState::no_device)
    return std::nullopt;
  const auto vendor =
      by_driver.gpus.empty() ? std::nullopt : std::optional(by_driver.gpus.front().vendor);
  // Without the kernel's list there is nothing to check, and Intel's GPUs have no other source.
  if (vendor == Vendor::intel ||
      nvidia_from_files(files).listed + amd_from_files(files).listed == 0)
    return std::nullopt;
  const std::optional<VisibleGpus> listed = gpus_from_files(files, vendor);
  // Where HIP is not installed, the files have answered in its place.
  if (!listed || listed->detail == by_driver.detail) return std::nullopt;
  std::vector<GpuId> ids(listed->gpus.size());
  std::ranges::transform(listed->gpus, ids.begin(), &VisibleGpu::id);
  return ids;
}

std::unique_ptr<DeviceSource> live_devices(DeviceDiscovery discovery,
                                           std::optional<Vendor> vendor) {
  return std::make_unique<LiveDevices>(discovery, vendor);
}

}  // namespace rankfit
