#pragma once

#include <fmt/format.h>

#include <cstdlib>

#include "backends/device_source/cuda/cuda_devices.hpp"
#include "backends/device_source/hip/hip_devices.hpp"
#include "backends/device_source/live/discovery.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

/// Makes these the only variables that the stand-in drivers see.
inline void set_driver_variables(const Environment& variables) {
  for (const char* name : {"STAND_IN_GPUS", "STAND_IN_FAILURE", "STAND_IN_LOG",
                           "CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
    ::unsetenv(name);
  }
  for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
}

inline VisibleGpus ask_cuda(const Environment& variables) {
  set_driver_variables(variables);
  return CudaDevices(STAND_IN_CUDA).visible_gpus();
}

inline VisibleGpus ask_hip(const Environment& variables) {
  set_driver_variables(variables);
  return HipDevices({STAND_IN_HIP}, variables).visible_gpus();
}

inline std::string ids_of(const VisibleGpus& answer) {
  std::string ids;
  for (const VisibleGpu& gpu : answer.gpus) ids += (ids.empty() ? "" : ",") + to_string(gpu.id);
  return ids;
}

/// A machine's files, written as the kernel drivers write them.
class GpuFiles {
 public:
  void add_nvidia(const std::string& address, int minor, const std::string& model = "NVIDIA A100",
                  std::string_view excluded = "No") {
    add_pci(address, "0x10de", "0x030200");
    root.write(fmt::format("proc/driver/nvidia/gpus/{}/information", address),
               fmt::format("Model: \t\t {}\nGPU UUID: \t {}\nBus Location: \t {}\n"
                           "Device Minor: \t {}\nGPU Excluded:\t {}\n",
                           model, nvidia_uuid(minor), address, minor, excluded));
    root.write(fmt::format("dev/nvidia{}", minor), "");
  }

  static std::string nvidia_uuid(int minor) {
    return fmt::format("GPU-{0}{0}{0}{0}{0}{0}{0}{0}-0000-0000-0000-000000000000", minor);
  }

  /// KFD's next node, after that of the CPU.
  void add_amd(const std::string& address, int partition = 0) {
    const PciAddress pci = PciAddress::parse(address);
    add_pci(address, "0x1002", "0x120000");
    root.write("sys/class/kfd/kfd/topology/nodes/0/properties", "simd_count 0\n");
    ++nodes_;
    root.write(fmt::format("sys/class/kfd/kfd/topology/nodes/{}/properties", nodes_),
               fmt::format("simd_count 152\nlocation_id {}\ndomain {}\ndrm_render_minor {}\n"
                           "unique_id {}\n",
                           pci.bus * 256 + partition, pci.domain, 127 + nodes_, int{pci.bus}));
    root.write(fmt::format("dev/dri/renderD{}", 127 + nodes_), "");
    root.write("dev/kfd", "");
  }

  void add_intel(const std::string& address, int render_minor, int tiles) {
    const std::string folder = add_pci(address, "0x8086", "0x038000");
    root.write(fmt::format("{}/drm/renderD{}/dev", folder, render_minor), "");
    for (int tile = 0; tile < tiles; ++tile)
      root.write(fmt::format("{}/tile{}/id", folder, tile), "");
    root.write(fmt::format("dev/dri/renderD{}", render_minor), "");
  }

  void remove(const std::string& path) const { std::filesystem::remove(root.path() / path); }

  [[nodiscard]] VisibleGpus discover(Environment variables,
                                     DeviceDiscovery how = DeviceDiscovery::files_first,
                                     std::optional<Vendor> vendor = std::nullopt) const {
    remove("starts");
    variables["STAND_IN_LOG"] = root.path() / "starts";
    set_driver_variables(variables);
    return discover_gpus(MachineFiles(root.path(), variables), CudaDevices(cuda_library),
                         HipDevices({hip_library}, variables), how, vendor);
  }

  [[nodiscard]] bool started_a_driver() const { return exists(root.path() / "starts"); }

  TempDir root;
  std::string cuda_library = STAND_IN_CUDA;
  std::string hip_library = STAND_IN_HIP;

 private:
  std::string add_pci(const std::string& address, const char* vendor, const char* pci_class) const {
    const std::string folder = "sys/bus/pci/devices/" + address;
    root.write(folder + "/vendor", vendor);
    root.write(folder + "/class", pci_class);
    return folder;
  }

  int nodes_ = 0;
};

}  // namespace rankfit::tests
