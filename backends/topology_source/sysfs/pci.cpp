#include "backends/topology_source/sysfs/pci.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

constexpr std::string_view all_devices = "sys/bus/pci/devices";

bool may_be_gpu_or_nic(unsigned pci_class) {
  const unsigned base = pci_class >> 8;
  return base == 0x02 || base == 0x03 || base == 0x12 || pci_class == 0x0c06;
}

/// A Xeon has hundreds of functions of the class 0x0880, so only a device's first is looked at.
bool may_be_accelerator(const PciAddress& address, unsigned pci_class) {
  return address.function == 0 &&
         (pci_class == 0x0b40 || pci_class == 0x0880 || pci_class == 0xff00);
}

/// The bus's entry links to the function's own folder, whose path names every bridge above it.
std::string own_folder(const Tree& tree, const PciAddress& address) {
  const std::string entry = fmt::format("{}/{}", all_devices, to_string(address));
  const std::string target = tree.link(entry).value_or("");
  const std::size_t start = target.find("devices/");
  const bool inside = start != target.npos && target.find("..", start) == target.npos;
  return (inside ? "sys/" + target.substr(start) : entry) + '/';
}

unsigned read_id(const Tree& tree, const PciDevice& function, const char* name) {
  return parse_pci_id(tree.text(function.folder + name).value_or(""));
}

/// Nothing unless it is a display, accelerator or network device.
std::optional<PciIds> device_ids(const Tree& tree, const PciDevice& function) {
  const unsigned pci_class = read_id(tree, function, "class") >> 8;
  const bool likely = may_be_gpu_or_nic(pci_class);
  if (!likely && !may_be_accelerator(function.address, pci_class)) return std::nullopt;
  const unsigned vendor = read_id(tree, function, "vendor");
  if (pci_class == 0x0880 && vendor == 0x8086) return std::nullopt;
  const PciIds ids{pci_class, vendor, read_id(tree, function, "device")};
  if (!likely && !other_accelerator(function.address, ids)) return std::nullopt;
  return ids;
}

int lanes(const Tree& tree, const std::string& path) {
  const int width = tree.number(path).value_or(0);
  return link_mbps(8, width) > 0 ? width : 0;
}

}  // namespace

std::optional<PciDevice> pci_device(const Tree& tree, const PciAddress& address) {
  PciDevice function{address, {}, own_folder(tree, address)};
  const auto ids = device_ids(tree, function);
  if (!ids) return std::nullopt;
  function.ids = *ids;
  return function;
}

PciFunctions pci_functions(const Tree& tree) {
  std::vector<PciAddress> addresses;
  for (const std::string& name : tree.names(std::string(all_devices))) {
    if (const auto address = PciAddress::try_parse(name)) addresses.push_back(*address);
  }
  std::ranges::sort(addresses);
  PciFunctions functions;
  for (const PciAddress& address : addresses) {
    PciDevice function{address, {}, own_folder(tree, address)};
    const auto ids = device_ids(tree, function);
    function.ids = ids.value_or(PciIds());
    (ids ? functions.devices : functions.others).push_back(std::move(function));
  }
  return functions;
}

std::vector<PciDevice> data_direct_functions(const Tree& tree, const PciFunctions& functions) {
  std::vector<PciDevice> found;
  for (const PciDevice& function : functions.others) {
    if (read_id(tree, function, "device") == data_direct_ids.device &&
        read_id(tree, function, "vendor") == data_direct_ids.vendor)
      found.push_back({function.address, data_direct_ids, function.folder});
  }
  return found;
}

const PciLink& PciBus::link(const PciAddress& address, std::string_view folder) {
  const auto [entry, added] = links_.try_emplace(address);
  PciLink& link = entry->second;
  if (!added) return link;
  const auto file = [&](std::string_view name) { return fmt::format("{}/{}", folder, name); };
  link.max_width = lanes(tree_, file("max_link_width"));
  if (link.max_width == 0) return link;
  link.mbps = named_link_mbps(tree_.text(file("max_link_speed")).value_or(""), link.max_width);
  link.trained_width = lanes(tree_, file("current_link_width"));
  return link;
}

PciLocation PciBus::locate(const PciDevice& device) {
  PciLocation location;
  std::string_view folder(device.folder.data(), device.folder.size() - 1);
  location.chain.push_back({device.address, link(device.address, folder)});
  // The chain ends at the first folder that is no PCI device, though Hyper-V and VMD have more
  // above.
  while (true) {
    folder = folder.substr(0, folder.rfind('/'));
    const std::string_view name = folder.substr(folder.rfind('/') + 1);
    if (name.starts_with("pci")) location.host_bridge = name.substr(3);
    const auto bridge = PciAddress::try_parse(name);
    if (!bridge) break;
    location.chain.push_back({*bridge, link(*bridge, folder)});
  }
  // With a numa_node of -1, local_cpulist is every CPU, which tells nothing.
  if (const auto node = tree_.number(device.folder + "numa_node")) {
    if (*node >= 0) location.numa = node;
  } else {
    auto near = tree_.cpu_list(device.folder + "local_cpulist");
    if (!near) near = tree_.cpu_mask(device.folder + "local_cpus");
    location.near_cpus = near.value_or(CpuSet());
  }
  return location;
}

}  // namespace rankfit::sysfs
