#include "backends/topology_source/sysfs/gpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

std::size_t count_mig_instances(const Tree& tree, int minor) {
  const std::string folder = fmt::format("proc/driver/nvidia/capabilities/gpu{}/mig", minor);
  std::size_t instances = 0;
  for (const int gpu : tree.numbered(folder, "gi"))
    instances += tree.numbered(fmt::format("{}/gi{}", folder, gpu), "ci").size();
  return instances;
}

/// KFD puts a partition's number where the PCI function belongs.
GpuId kfd_id(const Tree& tree, std::uint32_t domain, unsigned location) {
  PciAddress address{domain, static_cast<std::uint8_t>(location >> 8),
                     static_cast<std::uint8_t>(location >> 3 & 0x1f),
                     static_cast<std::uint8_t>(location & 7)};
  if (address.function == 0 || pci_device(tree, address)) return {address};
  const int partition = std::exchange(address.function, 0);
  return {address, partition};
}

bool is_partitioned(const Tree& tree, const PciAddress& address) {
  const auto device = pci_device(tree, address);
  const auto mode = device ? tree.text(device->folder + "current_compute_partition") : std::nullopt;
  return mode && mode->ends_with("PX") && mode != "SPX";
}

/// Numbers the partitions that KFD leaves without a number: the first of each device, and under
/// older kernels all of them.
void number_partitions(const Tree& tree, std::vector<KfdGpu>& gpus) {
  std::map<PciAddress, int> listed;
  for (const KfdGpu& gpu : gpus) ++listed[gpu.id.pci];
  std::map<PciAddress, int> numbered;
  for (KfdGpu& gpu : gpus) {
    if (!gpu.id.partition && (listed[gpu.id.pci] > 1 || is_partitioned(tree, gpu.id.pci))) {
      gpu.id.partition = numbered[gpu.id.pci]++;
    }
  }
}

}  // namespace

std::vector<NvidiaGpu> nvidia_gpus(const Tree& tree) {
  std::vector<NvidiaGpu> gpus;
  for (const std::string& name : tree.names("proc/driver/nvidia/gpus")) {
    const auto address = PciAddress::try_parse(name);
    if (!address) continue;
    const std::string text =
        tree.text(fmt::format("proc/driver/nvidia/gpus/{}/information", name)).value_or("");
    NvidiaGpu& gpu = gpus.emplace_back(NvidiaGpu{
        *address, std::string(field(text, "Model:")), std::string(field(text, "GPU UUID:")),
        parse_integer(field(text, "Device Minor:")),
        field(text, "GPU Excluded:") == "Yes" || field(text, "Blacklisted:") == "Yes"});
    if (gpu.uuid.find('?') != gpu.uuid.npos) gpu.uuid.clear();
    if (gpu.minor) gpu.mig_instances = count_mig_instances(tree, *gpu.minor);
  }
  std::ranges::sort(gpus, {}, &NvidiaGpu::pci);
  return gpus;
}

std::vector<KfdGpu> kfd_gpus(const Tree& tree) {
  const std::string nodes = "sys/class/kfd/kfd/topology/nodes";
  std::vector<KfdGpu> gpus;
  for (const int node : tree.numbered(nodes, "")) {
    const std::string text = tree.text(fmt::format("{}/{}/properties", nodes, node)).value_or("");
    const auto value = [&](std::string_view key) {
      return parse_integer<std::uint64_t>(field(text, key)).value_or(0);
    };
    if (value("simd_count") == 0) continue;
    const std::uint64_t serial = value("unique_id");
    const std::uint64_t units =
        value("simd_count") / std::max<std::uint64_t>(1, value("simd_per_cu"));
    gpus.push_back({kfd_id(tree, static_cast<std::uint32_t>(value("domain")),
                           static_cast<unsigned>(value("location_id"))),
                    node, serial == 0 ? "" : fmt::format("GPU-{:016x}", serial),
                    parse_integer(field(text, "drm_render_minor")),
                    static_cast<unsigned>(value("device_id")), static_cast<int>(units)});
  }
  number_partitions(tree, gpus);
  return gpus;
}

int intel_tiles(const Tree& tree, const PciDevice& gpu) {
  std::size_t tiles = tree.numbered(gpu.folder + '.', "tile").size();  // the xe driver
  if (tiles == 0) {
    for (const int card : tree.numbered(gpu.folder + "drm", "card")) {  // i915
      tiles = tree.numbered(fmt::format("{}drm/card{}/gt", gpu.folder, card), "gt").size();
    }
  }
  return std::max(1, static_cast<int>(tiles));
}

}  // namespace rankfit::sysfs
