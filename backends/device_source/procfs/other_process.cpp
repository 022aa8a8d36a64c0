#include "backends/device_source/procfs/other_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "backends/device_source/procfs/machine_files.hpp"
#include "backends/device_source/procfs/visibility.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "base/text.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

/// A batch script has only its job's.
std::vector<int> granted_gpus(const Environment& environment) {
  const std::vector<int> of_step = slurm::step_gpus(environment);
  return of_step.empty() ? slurm::job_gpus(environment) : of_step;
}

/// The machine's GPUs as a Slurm step's device cgroup leaves them.
std::vector<Gpu> gpus_of_step(const Topology& machine, const Environment& environment) {
  std::vector<Gpu> gpus;
  for (const int index : granted_gpus(environment)) {
    if (index < std::ssize(machine.gpus())) gpus.push_back(machine.gpus()[index]);
  }
  return gpus.empty() ? machine.gpus() : gpus;
}

VisibleGpu as_visible(const Gpu& gpu) { return {gpu.id, gpu.vendor, gpu.name, gpu.uuid}; }

/// The files alone would leave the order to the driver, which must not be started here.
std::vector<VisibleGpu> nvidia_in_pci_order(const Topology& machine, const Environment& environment,
                                            bool is_renumbered) {
  const auto list = lookup(environment, "CUDA_VISIBLE_DEVICES");
  const std::vector<Gpu> gpus = is_renumbered ? gpus_of_step(machine, environment) : machine.gpus();
  std::vector<int> chosen(gpus.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (list) {
    std::vector<std::string> uuids(gpus.size());
    std::ranges::transform(gpus, uuids.begin(), &Gpu::uuid);
    if (const auto selection = cuda_selection(*list, uuids)) chosen = selection->gpus;
  }
  std::vector<VisibleGpu> visible;
  visible.reserve(chosen.size());
  for (const int index : chosen) visible.push_back(as_visible(gpus[index]));
  return visible;
}

}  // namespace

std::vector<GpuId> gpus_behind(const sysfs::Tree& root, const Topology& machine,
                               const std::set<std::string>& files) {
  std::set<GpuId> open;
  const auto add_device = [&](const PciAddress& address) {
    for (const Gpu& gpu : machine.gpus()) {
      if (gpu.id.pci == address) open.insert(gpu.id);
    }
  };
  const auto has_render_node = [&](int minor) {
    return files.contains(fmt::format("/dev/dri/renderD{}", minor));
  };
  for (const sysfs::NvidiaGpu& gpu : sysfs::nvidia_gpus(root)) {
    if (gpu.minor && files.contains(fmt::format("/dev/nvidia{}", *gpu.minor))) add_device(gpu.pci);
  }
  for (const sysfs::KfdGpu& gpu : sysfs::kfd_gpus(root)) {
    if (gpu.render_minor && has_render_node(*gpu.render_minor)) open.insert(gpu.id);
  }
  for (const Gpu& gpu : machine.gpus()) {
    if (gpu.vendor != Vendor::intel) continue;
    const std::string folder = fmt::format("sys/bus/pci/devices/{}/drm", to_string(gpu.id.pci));
    if (std::ranges::any_of(root.numbered(folder, "renderD"), has_render_node)) open.insert(gpu.id);
  }
  return {open.begin(), open.end()};
}

bool shows_renumbered_gpus(const Environment& environment) {
  const std::vector<int> granted = granted_gpus(environment);
  const std::string_view list = lookup(environment, "CUDA_VISIBLE_DEVICES").value_or("");
  return std::ranges::any_of(split(list, ','), [&](std::string_view entry) {
    return parse_integer(entry) && std::ranges::count(granted, *parse_integer(entry)) == 0;
  });
}

bool may_hold_gpus(const Environment& environment) {
  if (!slurm::job_id(environment) || !slurm::job_gpus(environment).empty()) return true;
  return std::ranges::any_of(std::array{"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                        "HIP_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"},
                             [&](const char* name) {
                               const std::string_view list = lookup(environment, name).value_or("");
                               return !list.empty() && list != "NoDevFiles";
                             });
}

VisibleGpus gpus_seen_with(const std::string& root, const Topology& machine,
                           const Environment& environment, bool is_renumbered,
                           const std::vector<GpuId>& used) {
  VisibleGpus visible{.detail = "from each rank's variables and open files"};
  if (machine.gpus().empty()) return visible;
  const Vendor vendor = machine.gpus().front().vendor;
  if (vendor == Vendor::nvidia) {
    visible.gpus = nvidia_in_pci_order(machine, environment, is_renumbered);
  } else {
    const MachineFiles files(root, environment);
    visible.gpus =
        (vendor == Vendor::amd ? amd_from_files(files) : intel_from_files(files)).visible.gpus;
  }
  const auto is_seen = [&](const GpuId& id) {
    return std::ranges::count(visible.gpus, id, &VisibleGpu::id) > 0;
  };
  if (!used.empty() && std::ranges::none_of(used, is_seen)) {
    visible.gpus.clear();
    for (const GpuId& id : used) {
      if (const Gpu* gpu = machine.find_gpu(id)) visible.gpus.push_back(as_visible(*gpu));
    }
  }
  visible.state = visible.gpus.empty() ? DriverState::no_device : DriverState::ready;
  return visible;
}

}  // namespace rankfit
