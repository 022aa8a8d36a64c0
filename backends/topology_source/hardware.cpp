#include "backends/topology_source/hardware.hpp"

#include "base/text.hpp"

namespace rankfit {

unsigned parse_pci_id(std::string_view text) {
  text = trim(text);
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  return parse_integer<unsigned>(text, 16).value_or(0);
}

std::optional<Fabric> nic_fabric(const PciIds& ids, bool rdma) {
  const auto is = [&](unsigned vendor, unsigned device) {
    return ids.vendor == vendor && ids.device == device;
  };
  // Slingshot and EFA have Ethernet's class.
  if (is(0x17db, 0x0501) || is(0x1590, 0x0371)) return Fabric::slingshot;
  if (ids.vendor == 0x1d0f && ids.device >> 4 == 0xefa) return Fabric::efa;
  if (is(0x8086, 0x24f0) || is(0x8086, 0x24f1) || (ids.pci_class == 0x0208 && rdma)) {
    return Fabric::omni_path;
  }
  if (ids.pci_class == 0x0207 || ids.pci_class == 0x0c06) return Fabric::infiniband;
  if (ids.pci_class == 0x0200) return rdma ? Fabric::roce : Fabric::ethernet;
  // ConnectX-3 is an "other network controller", like Wi-Fi, which has no verbs device.
  if (rdma) return Fabric::infiniband;
  return std::nullopt;
}

int named_link_mbps(std::string_view speed, int lanes) {
  speed = trim(speed);
  if (speed.empty()) return 0;
  double gigatransfers = 0;
  std::from_chars(speed.data(), speed.data() + speed.size(), gigatransfers);
  return link_mbps(gigatransfers, lanes);
}

PortState verbs_port_state(std::optional<int> state) {
  constexpr int active = 4;
  if (!state) return PortState::unknown;
  return state == active ? PortState::up : PortState::down;
}

CpuSet efficiency_cpus(const std::map<int, CpuSet>& cpus_by_speed) {
  CpuSet slower;
  CpuSet below_last_gap;
  int previous = 0;
  for (const auto& [speed, cpus] : cpus_by_speed) {
    if (speed <= 0) continue;
    if (differ_in_kind(previous, speed)) below_last_gap = slower;
    slower |= cpus;
    previous = speed;
  }
  return below_last_gap;
}

}  // namespace rankfit
