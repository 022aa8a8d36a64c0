#include "backends/topology_source/hardware.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace rankfit {

unsigned parse_pci_id(std::string_view text) {
  text = trim(text);
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  return parse_integer<unsigned>(text, 16).value_or(0);
}

std::optional<Vendor> gpu_vendor_at(const PciAddress& address, const PciIds& ids) {
  const bool intel_vga = ids.vendor == 0x8086 && ids.pci_class == 0x0300;
  // Only a virtual machine puts a card on bus 0. These ids are DG1, Alchemist and Battlemage.
  const unsigned family = ids.device >> 8;
  const bool discrete = address.bus != 0 || family == 0x49 || family == 0x56 || family == 0xe2;
  if (intel_vga && discrete) return Vendor::intel;
  return gpu_vendor(ids.vendor, ids.pci_class);
}

std::optional<Accelerator> other_accelerator(const PciAddress& address, const PciIds& ids) {
  constexpr std::array<std::pair<unsigned, std::string_view>, 10> makers{{{0x10ee, "Xilinx"},
                                                                          {0x1172, "Altera"},
                                                                          {0x19e5, "Huawei"},
                                                                          {0x1ae0, "Google"},
                                                                          {0x1bcf, "NEC"},
                                                                          {0x1d0f, "Amazon"},
                                                                          {0x1d95, "Graphcore"},
                                                                          {0x1da3, "Intel Gaudi"},
                                                                          {0x1e52, "Tenstorrent"},
                                                                          {0x8086, "Intel"}}};
  // The co-processors of Intel and AMD are cryptography engines, but for the Xeon Phi.
  const bool crypto = (ids.vendor == 0x8086 && ids.device >> 4 != 0x225) || ids.vendor == 0x1022;
  const bool by_class =
      ids.pci_class == 0x1200 || ids.pci_class == 0x0302 || (ids.pci_class == 0x0b40 && !crypto);
  const bool tpu = ids.vendor == 0x1ae0 && ids.pci_class == 0xff00;
  const bool neuron = ids.vendor == 0x1d0f && (ids.device & 0xf0ff) == 0x7064;
  if (gpu_vendor_at(address, ids) || !(by_class || tpu || neuron)) return std::nullopt;
  const auto maker =
      std::ranges::find_if(makers, [&](const auto& each) { return each.first == ids.vendor; });
  return Accelerator{
      address, fmt::format("{} accelerator {:04x}:{:04x}",
                           maker == makers.end() ? "PCI" : maker->second, ids.vendor, ids.device)};
}

void set_aside_empty_mig_gpu(const PciAddress& address, MachineFacts& facts) {
  const auto gpu = std::ranges::find(facts.gpus, GpuId{address}, &Gpu::id);
  if (gpu == facts.gpus.end()) return;
  if (!gpu->location.chain.empty()) facts.unidentified_devices.push_back(gpu->location);
  facts.other_accelerators.push_back({address, std::string(empty_mig_gpu)});
  facts.gpus.erase(gpu);
}

std::optional<MemoryKind> memory_kind_by_bandwidth(std::uint64_t own, std::uint64_t ordinary) {
  if (own == 0 || ordinary == 0) return std::nullopt;
  constexpr double unlike = 1.5;
  const double ratio = static_cast<double>(own) / static_cast<double>(ordinary);
  if (ratio >= unlike) return MemoryKind::high_bandwidth;
  return ratio * unlike <= 1 ? MemoryKind::special : MemoryKind::ordinary;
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
