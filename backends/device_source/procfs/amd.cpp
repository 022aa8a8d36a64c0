#include <fmt/format.h>

#include <algorithm>

#include "backends/device_source/procfs/machine_files.hpp"
#include "backends/device_source/procfs/visibility.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"

namespace rankfit {
namespace {

template <class Select>
void filter_amd(std::vector<VisibleGpu>& gpus, std::string_view list, Select select) {
  std::vector<std::string> uuids(gpus.size());
  std::ranges::transform(gpus, uuids.begin(), &VisibleGpu::uuid);
  std::vector<VisibleGpu> left;
  for (const int index : select(list, uuids)) left.push_back(gpus[index]);
  gpus = std::move(left);
}

}  // namespace

FileAnswer amd_from_files(const MachineFiles& files) {
  const std::vector<sysfs::KfdGpu>& listed = files.kfd_gpus();
  if (listed.empty() && files.tree().names("sys/class/kfd/kfd/topology/nodes").empty()) {
    // Under WSL, ROCm reaches its GPUs through /dev/dxg.
    return {.visible = {.detail = "/sys/class/kfd is absent"},
            .unreachable = !files.may_use("kfd") && !files.may_use("dxg")};
  }
  FileAnswer answer{.listed = static_cast<int>(listed.size())};
  std::vector<VisibleGpu>& gpus = answer.visible.gpus;
  const bool may_compute = files.may_use("kfd");
  for (const sysfs::KfdGpu& gpu : listed) {
    if (may_compute && files.may_use(fmt::format("dri/renderD{}", gpu.render_minor.value_or(0)))) {
      gpus.push_back({gpu.id, Vendor::amd, "", gpu.uuid, std::to_string(gpus.size())});
    } else {
      answer.visible.denied.push_back(gpu.id);
    }
  }
  // KFD hides the nodes that the device cgroup denies; the PCI bus does not.
  for (const sysfs::PciDevice& device : files.pci_gpus(Vendor::amd)) {
    const auto is_on_device = [&](const sysfs::KfdGpu& gpu) {
      return gpu.id.pci == device.address;
    };
    if (std::ranges::any_of(listed, is_on_device)) continue;
    answer.visible.denied.push_back({device.address});
    ++answer.listed;
  }

  const Environment& environment = files.environment();
  if (const auto list = lookup(environment, "ROCR_VISIBLE_DEVICES")) {
    filter_amd(gpus, *list, rocr_selection);
  }
  const char* const hip_variable = hip_visibility_variable(environment);
  if (const auto list = lookup(environment, hip_variable).value_or(""); !list.empty()) {
    filter_amd(gpus, list, hip_selection);
  }
  settle(answer, files, "/sys/class/kfd", {"ROCR_VISIBLE_DEVICES", hip_variable});
  return answer;
}

}  // namespace rankfit
