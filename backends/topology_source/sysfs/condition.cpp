#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/sysfs.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

/// Arm's processors have numbers in place of a name.
std::string cpu_model(const Tree& tree) {
  const std::string text = tree.text("proc/cpuinfo").value_or("");
  const auto value = [&](std::string_view key) {
    const std::string_view rest = field(text, key);
    return printable(trim(rest.substr(rest.find(':') + 1)));
  };
  if (std::string name = value("model name"); !name.empty()) return name;
  if (value("CPU part").empty()) return {};
  return fmt::format("Arm {}:{}", value("CPU implementer"), value("CPU part"));
}

/// 0 unless every node says.
int memory_mebibytes(const Tree& tree, const std::vector<NumaNode>& nodes) {
  std::uint64_t total = 0;
  for (const NumaNode& node : nodes) {
    if (node.cpus.empty() || node.memory != MemoryKind::ordinary) continue;
    const std::string text =
        tree.text(fmt::format("sys/devices/system/node/node{}/meminfo", node.id)).value_or("");
    const std::string_view size = field(text, fmt::format("Node {} MemTotal:", node.id));
    const auto kibibytes = parse_integer<std::uint64_t>(size.substr(0, size.find(' ')));
    if (!kibibytes) return 0;
    total += *kibibytes >> 10;
  }
  return total < 1U << 30 ? static_cast<int>(total) : 0;
}

/// Both end in '/'.
std::string parent_folder(const std::string& folder) {
  return folder.substr(0, folder.rfind('/', folder.size() - 2) + 1);
}

int slowest_megatransfers(const Tree& tree, std::string folder, std::size_t hops) {
  int slowest = 0;
  for (; hops > 0 && folder.size() > 1; --hops, folder = parent_folder(folder)) {
    const std::string speed = tree.text(folder + "current_link_speed").value_or("");
    double giga = 0;
    std::from_chars(speed.data(), speed.data() + speed.size(), giga);
    if (giga > 0 && giga < 1e4 && (slowest == 0 || giga * 1000 < slowest))
      slowest = static_cast<int>(giga * 1000);
  }
  return slowest;
}

/// In a container the driver lists only some of its GPUs, so the link in sysfs counts first. Older
/// captures have no such links, and some trees have no list either.
std::optional<bool> has_gpu_driver(const Tree& tree, const PciDevice& gpu,
                                   const std::vector<NvidiaGpu>& listed) {
  if (const auto driver = tree.link(gpu.folder + "driver")) {
    return std::ranges::none_of(std::array{"/vfio-pci", "/pci-stub", "/pciback", "/nouveau"},
                                [&](const char* other) { return driver->ends_with(other); });
  }
  if (gpu_vendor_at(gpu.address, gpu.ids) == Vendor::nvidia && !listed.empty())
    return std::ranges::count(listed, gpu.address, &NvidiaGpu::pci) > 0;
  if (tree.link(parent_folder(gpu.folder) + "driver")) return false;
  return std::nullopt;
}

void read_gpu_condition(const Tree& tree, const std::vector<NvidiaGpu>& listed,
                        MachineFacts& facts) {
  NodeCondition& condition = facts.condition;
  for (const Gpu& gpu : facts.gpus) {
    const auto device = pci_device(tree, gpu.id.pci);
    if (!device) continue;
    if (const auto has_driver = has_gpu_driver(tree, *device, listed))
      condition.devices[gpu.id.pci].has_driver = has_driver;
    if (const auto type = tree.text(device->folder + "iommu_group/type")) {
      condition.iommu_translates =
          condition.iommu_translates.value_or(false) || type->starts_with("DMA");
    }
  }
  if (const auto version = tree.text("sys/module/nvidia/version")) {
    condition.driver_version = printable(*version);
    condition.has_peermem = tree.text("sys/module/nvidia_peermem/initstate") ||
                            tree.text("sys/module/nv_peer_mem/initstate");
  } else if (!facts.gpus.empty()) {
    condition.driver_version = printable(tree.text("sys/module/amdgpu/version").value_or(""));
  }
}

}  // namespace

void read_condition(const Tree& tree, Scan& scan, MachineFacts& facts) {
  facts.condition.cpu_model = cpu_model(tree);
  facts.condition.memory_mebibytes = memory_mebibytes(tree, facts.numa_nodes);
  read_gpu_condition(tree, scan.nvidia_gpus(tree), facts);
  // An idle GPU slows its link on purpose, so only a NIC's speed tells anything.
  for (const Nic& nic : facts.nics) {
    const auto device = pci_device(tree, nic.location.address());
    const int speed =
        device ? slowest_megatransfers(tree, device->folder, nic.location.chain.size()) : 0;
    if (speed > 0) facts.condition.devices[device->address].megatransfers = speed;
  }
}

}  // namespace rankfit::sysfs
