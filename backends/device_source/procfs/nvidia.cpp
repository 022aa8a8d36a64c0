#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "backends/device_source/procfs/machine_files.hpp"
#include "backends/device_source/procfs/visibility.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"

namespace rankfit {
namespace {

using sysfs::NvidiaGpu;

/// Why the files cannot tell what CUDA would show before its variable filters it, or "".
std::string_view why_files_cannot_tell(const std::vector<NvidiaGpu>& gpus,
                                       const MachineFiles& files) {
  // The device files are made when the driver is first started.
  if (gpus.empty()) return "no /dev/nvidiaN can be used";
  if (files.has_mps_server()) return "an MPS server chooses the GPUs";
  for (const NvidiaGpu& gpu : gpus) {
    if (gpu.mig_instances > 0) return "no file has the UUIDs of MIG instances";
    if (gpu.uuid.empty()) return "the driver has not yet learnt a GPU's UUID";
  }
  return {};
}

/// By default CUDA puts the fastest GPU first and promises no more. Equal GPUs are taken to be in
/// PCI order, but only where the order cannot change which of them are visible.
bool depends_on_driver_order(const CudaSelection& selection, const std::vector<NvidiaGpu>& gpus,
                             const Environment& environment) {
  if (!selection.by_index || lookup(environment, "CUDA_DEVICE_ORDER") == "PCI_BUS_ID") return false;
  return selection.gpus.size() < gpus.size() ||
         std::ranges::count(gpus, gpus.front().name, &NvidiaGpu::name) < std::ssize(gpus);
}

std::optional<CudaSelection> select_nvidia(const std::vector<NvidiaGpu>& gpus,
                                           const Environment& environment) {
  if (const auto list = lookup(environment, "CUDA_VISIBLE_DEVICES")) {
    std::vector<std::string> uuids(gpus.size());
    std::ranges::transform(gpus, uuids.begin(), &NvidiaGpu::uuid);
    return cuda_selection(*list, uuids);
  }
  CudaSelection all{std::vector<int>(gpus.size()), /*by_index=*/true};
  std::iota(all.gpus.begin(), all.gpus.end(), 0);
  return all;
}

/// Whether CUDA could find a GPU although the kernel's driver lists none.
bool may_find_unlisted_gpu(const MachineFiles& files) {
  // The library loads the kernel's driver for a GPU on the bus.
  if (!files.pci_gpus(Vendor::nvidia).empty()) return true;
  // The loader's variables may name a library that needs no device, such as one for remote GPUs.
  for (const char* variable : {"LD_LIBRARY_PATH", "LD_PRELOAD"}) {
    if (files.environment().contains(variable)) return true;
  }
  // A sandbox may show only the first of these. WSL has the second, and Tegra the third.
  return files.may_use("nvidiactl") || files.may_use("dxg") || files.may_use("nvmap");
}

}  // namespace

FileAnswer nvidia_from_files(const MachineFiles& files) {
  FileAnswer answer;
  std::vector<NvidiaGpu> usable;
  const std::vector<NvidiaGpu> listed = files.nvidia_gpus();
  for (const NvidiaGpu& gpu : listed) {
    if (gpu.excluded) continue;
    ++answer.listed;
    if (gpu.minor && files.may_use(fmt::format("nvidia{}", *gpu.minor))) {
      usable.push_back(gpu);
    } else {
      answer.visible.denied.push_back({gpu.pci});
    }
  }
  // In a container the driver lists only the container's GPUs, and the PCI bus all of the host's.
  for (const sysfs::PciDevice& device : files.pci_gpus(Vendor::nvidia)) {
    if (!usable.empty() && std::ranges::count(listed, device.address, &NvidiaGpu::pci) == 0)
      answer.visible.denied.push_back({device.address});
  }
  const auto unsettled = [&](std::string_view why) {
    answer.visible.detail = why;
    return answer;
  };
  const Environment& environment = files.environment();
  if (answer.listed == 0) {
    answer.unreachable = !may_find_unlisted_gpu(files);
    return unsettled("/proc/driver/nvidia lists no GPU");
  }
  if (const auto why = why_files_cannot_tell(usable, files); !why.empty()) return unsettled(why);
  const auto selection = select_nvidia(usable, environment);
  if (!selection) return unsettled("only the driver can read this CUDA_VISIBLE_DEVICES");
  if (depends_on_driver_order(*selection, usable, environment)) {
    return unsettled("without CUDA_DEVICE_ORDER=PCI_BUS_ID only the driver knows its order");
  }
  for (const int index : selection->gpus) {
    const NvidiaGpu& gpu = usable[index];
    answer.visible.gpus.push_back({{gpu.pci}, Vendor::nvidia, gpu.name, gpu.uuid});
  }
  answer.visible.is_complete = selection->gpus.size() == usable.size();
  settle(answer, files, "/proc/driver/nvidia", {"CUDA_VISIBLE_DEVICES"});
  return answer;
}

}  // namespace rankfit
