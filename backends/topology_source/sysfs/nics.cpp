#include <fmt/format.h>

#include "backends/topology_source/sysfs/parts.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

/// From "100 Gb/sec (4X EDR)" or "2.5 Gb/sec (1X SDR)".
int rate_in_megabits(std::string_view rate) {
  double gigabits = 0;
  std::from_chars(rate.data(), rate.data() + rate.size(), gigabits);
  return gigabits > 0 && gigabits < 1e6 ? static_cast<int>(gigabits * 1000) : 0;
}

void add_verbs_ports(const Tree& tree, const std::string& verbs_folder, Nic& nic) {
  for (const int number : tree.numbered(verbs_folder + "/ports", "")) {
    const auto attribute = [&](std::string_view name) {
      return tree.text(fmt::format("{}/ports/{}/{}", verbs_folder, number, name)).value_or("");
    };
    const std::string state = attribute("state");  // "4: ACTIVE"
    const bool first_usable = nic.ports.empty() || !nic.usable();
    nic.ports.push_back({number, verbs_port_state(parse_integer(split(state, ':').front())),
                         rate_in_megabits(attribute("rate"))});
    // One card does either, whatever its PCI class says.
    if (first_usable && (nic.fabric == Fabric::infiniband || nic.fabric == Fabric::roce)) {
      const std::string layer = attribute("link_layer");
      if (layer == "InfiniBand") nic.fabric = Fabric::infiniband;
      if (layer == "Ethernet") nic.fabric = Fabric::roce;
    }
  }
}

NicPort interface_port(const Tree& tree, const std::string& folder, int number) {
  const std::string state = tree.text(folder + "/operstate").value_or("");
  if (state == "down" || state == "lowerlayerdown") return {number, PortState::down};
  return {number, state == "up" ? PortState::up : PortState::unknown,
          std::max(0, tree.number(folder + "/speed").value_or(0))};
}

std::string interfaces_folder(const Tree& tree, const PciDevice& device) {
  constexpr unsigned virtio = 0x1af4;
  if (device.ids.vendor == virtio) {
    for (const int number : tree.numbered(device.folder + '.', "virtio")) {
      return fmt::format("{}virtio{}/net", device.folder, number);
    }
  }
  return device.folder + "net";
}

}  // namespace

bool may_open_nic(const Tree& tree, const PciDevice& device) {
  std::vector<std::string> files;
  for (const std::string& name : tree.names(device.folder + "infiniband_verbs"))
    files.push_back("dev/infiniband/" + name);
  for (const std::string& name : tree.names(device.folder + "cxi")) files.push_back("dev/" + name);
  if (files.empty() || (!tree.may_use("dev/null") && !tree.may_use("dev/infiniband"))) return true;
  return std::ranges::any_of(files, [&](const std::string& file) { return tree.may_use(file); });
}

std::optional<Nic> read_nic(const Tree& tree, PciBus& bus, const PciDevice& device) {
  const std::vector<std::string> verbs = tree.names(device.folder + "infiniband");
  const auto fabric = nic_fabric(device.ids, !verbs.empty());
  if (!fabric) return std::nullopt;
  Nic nic{.fabric = *fabric, .location = bus.locate(device), .pci_device = device.ids.device};
  const auto add_name = [&](const std::string& name) {
    (nic.name.empty() ? nic.name : nic.aliases.emplace_back()) = name;
  };
  if (fabric == Fabric::slingshot)
    std::ranges::for_each(tree.names(device.folder + "cxi"), add_name);
  for (const std::string& name : verbs) {
    add_name(name);
    add_verbs_ports(tree, fmt::format("{}infiniband/{}", device.folder, name), nic);
  }
  const std::string interfaces = interfaces_folder(tree, device);
  for (const std::string& name : tree.names(interfaces)) {
    add_name(name);
    if (!verbs.empty()) continue;
    nic.ports.push_back(interface_port(tree, fmt::format("{}/{}", interfaces, name),
                                       static_cast<int>(nic.ports.size()) + 1));
  }
  if (const auto parent = tree.link(device.folder + "physfn")) {
    nic.physical_function = PciAddress::try_parse(parent->substr(parent->rfind('/') + 1));
  }
  return nic;
}

}  // namespace rankfit::sysfs
