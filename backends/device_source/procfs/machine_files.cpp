#include "backends/device_source/procfs/machine_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "topology/gpu_strength.hpp"

namespace rankfit {

MachineFiles::MachineFiles(const std::string& root, const Environment& environment,
                           sysfs::Scan* scan)
    : root_(root), tree_(root), environment_(environment), scan_(scan) {}

std::vector<sysfs::PciDevice> MachineFiles::pci_gpus(Vendor vendor) const {
  std::vector<sysfs::PciDevice> gpus = scan().pci(tree_).devices;
  std::erase_if(gpus, [&](const sysfs::PciDevice& device) {
    return gpu_vendor_at(device.address, device.ids) != vendor;
  });
  return gpus;
}

int MachineFiles::minor_gpus(Vendor vendor) const {
  std::vector<Gpu> gpus;
  for (const sysfs::PciDevice& device : scan().pci(tree_).devices) {
    if (const auto maker = gpu_vendor_at(device.address, device.ids)) {
      gpus.push_back({.id = {device.address},
                      .vendor = *maker,
                      .location = {.chain = {{device.address, {}}}},
                      .pci_class = device.ids.pci_class,
                      .pci_device = device.ids.device});
    }
  }
  mark_minor_gpus(gpus);
  return static_cast<int>(std::ranges::count_if(
      gpus, [&](const Gpu& gpu) { return gpu.minor && gpu.vendor == vendor; }));
}

bool MachineFiles::may_use(const std::string& name) const {
  return ::access((root_ + "/dev/" + name).c_str(), R_OK | W_OK) == 0;
}

bool MachineFiles::has_mps_server() const {
  return environment_.contains("CUDA_MPS_PIPE_DIRECTORY") ||
         tree_.may_use("tmp/nvidia-mps/control");
}

void settle(FileAnswer& answer, const MachineFiles& files, std::string_view source,
            std::initializer_list<const char*> variables) {
  VisibleGpus& visible = answer.visible;
  answer.settled = true;
  visible.state = visible.gpus.empty() ? DriverState::no_device : DriverState::ready;
  visible.detail = fmt::format("{} shows {}", source, counted(visible.gpus.size(), "GPU"));
  for (const char* const name : variables) {
    if (const auto value = lookup(files.environment(), name)) {
      visible.detail += fmt::format(" under {}={}", name, in_quotes(*value));
    }
  }
  if (visible.denied.empty()) return;
  visible.detail += fmt::format(", with access to {} more denied", visible.denied.size());
}

}  // namespace rankfit
