#include "topology/visible_gpus.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace rankfit {
namespace {

std::vector<GpuId> gpu_ids(const Topology& topology) {
  std::vector<GpuId> ids;
  ids.reserve(topology.gpus().size());
  for (const Gpu& gpu : topology.gpus()) ids.push_back(gpu.id);
  return ids;
}

/// A hint file does not say what its devices are, so one that a rank sees is taken for a GPU.
bool is_listed_only_by_address(const Topology& topology, const GpuId& id) {
  return std::ranges::binary_search(topology.facts().unidentified_devices, id.pci, {},
                                    &PciLocation::address);
}

}  // namespace

VisibleGpus visible_gpus_of(const Topology& topology, const std::vector<GpuId>& visible) {
  VisibleGpus answer;
  answer.state = visible.empty() ? DriverState::no_device : DriverState::ready;
  for (const GpuId& id : visible) {
    if (std::ranges::count(visible, id) > 1) refuse("GPU {} is listed twice", to_string(id));
    if (is_listed_only_by_address(topology, id)) {
      answer.gpus.push_back({.id = id, .runtime_index = std::to_string(answer.gpus.size())});
      continue;
    }
    const Gpu& gpu = topology.gpu(id);
    // Each vendor's runtime counts only its own GPUs.
    const auto index =
        std::ranges::count(topology.facts().gpus.data(), &gpu, gpu.vendor, &Gpu::vendor);
    answer.gpus.push_back({id, gpu.vendor, gpu.name, gpu.uuid, std::to_string(index)});
  }
  return answer;
}

VisibleGpus visible_gpus_of(const Topology& topology) {
  return visible_gpus_of(topology, gpu_ids(topology));
}

std::optional<Vendor> vendor_of(const TopologySource& machine, const std::vector<GpuId>& gpus) {
  if (gpus.empty()) return std::nullopt;
  const Topology topology = machine.topology();
  for (const Gpu& gpu : topology.facts().gpus) {
    if (gpu.id.pci == gpus.front().pci && gpu.vendor != topology.gpus().front().vendor)
      return gpu.vendor;
  }
  return std::nullopt;
}

}  // namespace rankfit
