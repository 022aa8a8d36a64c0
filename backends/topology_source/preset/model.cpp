#include "backends/topology_source/preset/model.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rankfit::presets {
namespace {

constexpr int lanes = 16;
constexpr int nvlink_mbps = 25'000;

std::string made_up_uuid(Vendor vendor, const PciAddress& address) {
  const unsigned serial = address.domain << 8 | address.bus;
  if (vendor == Vendor::amd) return fmt::format("GPU-{:04x}0000000000a1", serial);
  if (vendor == Vendor::nvidia) {
    return fmt::format("GPU-{:04x}a100-0000-4000-8000-000000000000", serial);
  }
  return {};  // ZE_AFFINITY_MASK takes no UUIDs
}

}  // namespace

Model::Model(std::string name, CpuShape shape, double gigatransfers)
    : shape_(shape), link_{link_mbps(gigatransfers, lanes), lanes, lanes} {
  facts_.name = std::move(name);
  facts_.cpus = cores(0, shape.cores);
  facts_.cores = facts_.l1_caches = facts_.l2_caches = groups_of(1);
  facts_.l3_caches = groups_of(shape.cores_per_l3);
  facts_.packages = groups_of(shape.cores / shape.packages);
  for (CpuSet& cpus : groups_of(shape.cores_per_node)) {
    add_node({static_cast<int>(facts_.numa_nodes.size()), std::move(cpus)});
  }
}

CpuSet Model::cores(int first, int count) const {
  CpuSet cpus;
  for (int thread = 0; thread < shape_.threads; ++thread) {
    const int start = thread * shape_.cores + first;
    cpus.insert(start, start + count - 1);
  }
  return cpus;
}

Gpu& Model::add_gpu(Vendor vendor, std::string name, const Slot& slot, std::optional<int> tile) {
  PciLocation location = locate(slot);
  const PciAddress address = location.address();
  return facts_.gpus.emplace_back(Gpu{{address, tile},
                                      vendor,
                                      std::move(name),
                                      made_up_uuid(vendor, address),
                                      std::move(location)});
}

void Model::add_nic(Fabric fabric, int number, int gigabits, const Slot& slot) {
  const bool slingshot = fabric == Fabric::slingshot;
  const char* const interface = fabric == Fabric::roce ? "eth" : "ib";
  facts_.nics.push_back({fmt::format("{}{}", slingshot ? "cxi" : "mlx5_", number),
                         fabric,
                         {{1, PortState::up, gigabits * 1000}},
                         locate(slot),
                         {fmt::format("{}{}", slingshot ? "hsn" : interface, number)}});
}

void Model::add_nvlinks(int from, int to, int count) {
  add_link({gpus()[from].id, gpus()[to].id, count * nvlink_mbps, LinkKind::nvlink, count});
}

void Model::add_nvlinks_between_all(int count) {
  for (int from = 0; from < std::ssize(gpus()); ++from) {
    for (int to = 0; to < from; ++to) add_nvlinks(from, to, count);
  }
}

void Model::add_nvlinks_to_switches(int count, int mbps_each) {
  for (const Gpu& gpu : gpus()) facts_.switch_links.push_back({gpu.id, count * mbps_each, count});
}

std::vector<CpuSet> Model::groups_of(int count) const {
  std::vector<CpuSet> groups;
  for (int first = 0; first < shape_.cores; first += count) groups.push_back(cores(first, count));
  return groups;
}

PciLocation Model::locate(const Slot& slot) const {
  PciLocation location{.host_bridge = fmt::format("{:04x}:{:02x}", slot.domain, slot.host_bus),
                       .numa = slot.numa};
  const auto add_hop = [&](int bus, int device) {
    location.chain.push_back({{static_cast<std::uint32_t>(slot.domain),
                               static_cast<std::uint8_t>(bus), static_cast<std::uint8_t>(device)},
                              link_});
  };
  int port_bus = slot.host_bus;
  for (const int bus : slot.buses) {
    add_hop(port_bus, bus % 32);
    add_hop(bus, 0);
    port_bus = bus + 1;
  }
  location.chain.back().address.function = static_cast<std::uint8_t>(slot.function);
  std::ranges::reverse(location.chain);
  return location;
}

}  // namespace rankfit::presets
