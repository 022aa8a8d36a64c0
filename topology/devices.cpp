#include <algorithm>
#include <rankfit/devices.hpp>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {

std::string_view to_string(Vendor vendor) {
  switch (vendor) {
    case Vendor::nvidia:
      return "NVIDIA";
    case Vendor::amd:
      return "AMD";
    case Vendor::intel:
      break;
  }
  return "Intel";
}

std::optional<Vendor> gpu_vendor(unsigned pci_vendor, unsigned pci_class) {
  const bool vga = pci_class == 0x0300;
  const bool headless = pci_class == 0x0302;
  const bool display = pci_class == 0x0380;
  const bool accelerator = pci_class == 0x1200;
  if (pci_vendor == 0x10de && (vga || headless)) return Vendor::nvidia;
  if (pci_vendor == 0x1002 && (vga || display || accelerator)) return Vendor::amd;
  // Intel's VGA class is also that of its integrated graphics, and its accelerators are FPGAs.
  if (pci_vendor == 0x8086 && display) return Vendor::intel;
  return std::nullopt;
}

GpuId GpuId::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto pci = PciAddress::try_parse(text.substr(0, slash));
  if (pci && slash == std::string_view::npos) return {*pci, std::nullopt};
  const auto partition = pci ? parse_integer(trim(text.substr(slash + 1))) : std::nullopt;
  if (!partition || *partition < 0 || *partition >= limits::devices) {
    refuse("{} is not a GPU id such as 0000:c1:00.0 or 0000:c1:00.0/2", in_quotes(text));
  }
  return {*pci, partition};
}

std::string to_string(const GpuId& id) {
  return id.partition ? fmt::format("{}/{}", to_string(id.pci), *id.partition) : to_string(id.pci);
}

std::string_view to_string(LinkKind kind) {
  switch (kind) {
    case LinkKind::nvlink:
      return "NVLink";
    case LinkKind::nvswitch:
      return "NVSwitch";
    case LinkKind::xgmi:
      return "xGMI";
    case LinkKind::xe_link:
      return "Xe Link";
    case LinkKind::on_device:
      break;
  }
  return "on-device";
}

std::string_view to_string(Fabric fabric) {
  switch (fabric) {
    case Fabric::infiniband:
      return "InfiniBand";
    case Fabric::slingshot:
      return "Slingshot";
    case Fabric::omni_path:
      return "Omni-Path";
    case Fabric::efa:
      return "EFA";
    case Fabric::roce:
      return "RoCE";
    case Fabric::ethernet:
      break;
  }
  return "Ethernet";
}

bool Nic::usable() const {
  const auto is_down = [](const NicPort& port) { return port.state == PortState::down; };
  return ports.empty() || !std::ranges::all_of(ports, is_down);
}

int Nic::megabits() const {
  int fastest = 0;
  for (const NicPort& port : ports) {
    if (port.state != PortState::down) fastest = std::max(fastest, port.megabits);
  }
  return fastest;
}

bool Nic::answers_to(std::string_view text) const {
  return text == name || std::ranges::find(aliases, text) != aliases.end() ||
         PciAddress::try_parse(text) == location.address();
}

}  // namespace rankfit
