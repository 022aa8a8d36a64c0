#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "backends/topology_source/hardware.hpp"
#include "backends/topology_source/hwloc/objects.hpp"
#include "base/text.hpp"

namespace rankfit::hwloc {
namespace {

/// hwloc gives a link's GB/s after encoding, and no width. This converts that to NCCL's rate. From
/// 8 GT/s on, the speed is a whole number of lanes; slower links get 750 MB/s for each GB/s.
PciLink captured_link(double gigabytes) {
  if (std::isnan(gigabytes) || gigabytes <= 0 || gigabytes >= 1000) return {.captured = true};
  constexpr std::array lane_gigabytes{std::pair{64.0, 8.0 * 242 / 256},
                                      std::pair{8.0, 128.0 / 130}};
  for (const auto& [gigatransfers, lane] : lane_gigabytes) {
    const double lanes = std::round(gigabytes / lane);
    if (std::abs(gigabytes - lanes * lane) > gigabytes / 500) continue;
    return {.mbps = static_cast<int>(lanes) * link_mbps(gigatransfers, 1), .captured = true};
  }
  return {.mbps = static_cast<int>(gigabytes * 750), .captured = true};
}

PciLocation location_of(const Loaded& machine, hwloc_obj_t device) {
  PciLocation location;
  hwloc_obj_t at = device;
  for (; at->cpuset == nullptr; at = at->parent) {
    const bool bridge = at->type == HWLOC_OBJ_BRIDGE;
    if (bridge && at->attr->bridge.upstream_type == HWLOC_OBJ_BRIDGE_HOST) {
      const auto& buses = at->attr->bridge.downstream.pci;
      location.host_bridge =
          fmt::format("{:04x}:{:02x}", machine.domains[buses.domain], buses.secondary_bus);
    } else if (bridge || at->type == HWLOC_OBJ_PCI_DEVICE) {
      location.chain.push_back(
          {address_of(machine, at), captured_link(at->attr->pcidev.linkspeed)});
    }
  }
  location.near_cpus = machine.cpus(at->cpuset);
  if (location.near_cpus.empty() && at->memory_first_child != nullptr) {
    location.numa = static_cast<int>(at->memory_first_child->os_index);
  }
  return location;
}

/// The named software devices of a PCI device.
std::vector<hwloc_obj_t> entries_of(hwloc_obj_t device) {
  std::vector<hwloc_obj_t> entries;
  for (hwloc_obj_t child = device->io_first_child; child != nullptr; child = child->next_sibling) {
    if (child->type == HWLOC_OBJ_OS_DEVICE && child->name != nullptr) entries.push_back(child);
  }
  return entries;
}

std::string uuid_of(hwloc_obj_t entry) {
  const std::string_view amd = info(entry, "AMDUUID");
  if (amd.find_first_not_of('0') != amd.npos) return fmt::format("GPU-{:0>16}", amd);
  return std::string(info(entry, "NVIDIAUUID"));
}

/// The SMs or CUs that the first runtime to name them gives, or 0.
int compute_units_of(hwloc_obj_t device) {
  for (hwloc_obj_t entry : entries_of(device)) {
    for (const char* name : {"CUDAMultiProcessors", "OpenCLComputeUnits"}) {
      if (const auto units = parse_integer(info(entry, name))) return std::max(0, *units);
    }
  }
  return 0;
}

void add_gpus(hwloc_obj_t device, Vendor vendor, const PciLocation& location, MachineFacts& facts) {
  Gpu gpu{{location.address()}, vendor, "", "", location};
  gpu.pci_class = device->attr->pcidev.class_id;
  gpu.pci_device = device->attr->pcidev.device_id;
  gpu.compute_units = compute_units_of(device);
  for (hwloc_obj_t entry : entries_of(device)) {
    if (gpu.name.empty()) gpu.name = info(entry, "GPUModel");
    if (gpu.uuid.empty()) gpu.uuid = uuid_of(entry);
  }
  if (gpu.name.empty()) gpu.name = info(device, "PCIDevice");
  const std::vector<hwloc_obj_t> partitions = partitions_of(device);
  if (partitions.size() < 2) {
    facts.gpus.push_back(std::move(gpu));
    return;
  }
  for (int index = 0; index < std::ssize(partitions); ++index) {
    gpu.id.partition = index;
    gpu.uuid = uuid_of(partitions[index]);
    facts.gpus.push_back(gpu);
  }
}

void add_ports(hwloc_obj_t verbs, Nic& nic) {
  for (int port = 1;; ++port) {
    const std::string_view state = info(verbs, fmt::format("Port{}State", port));
    if (state.empty()) return;
    nic.ports.push_back({port, verbs_port_state(parse_integer(state))});
  }
}

void add_nic(const Loaded& machine, hwloc_obj_t device, const PciIds& ids, MachineFacts& facts) {
  Nic nic;
  for (hwloc_obj_t entry : entries_of(device)) {
    if (entry->attr->osdev.type == HWLOC_OBJ_OSDEV_OPENFABRICS) {
      add_ports(entry, nic);
      (nic.name.empty() ? nic.name : nic.aliases.emplace_back()) = entry->name;
    } else if (entry->attr->osdev.type == HWLOC_OBJ_OSDEV_NETWORK) {
      nic.aliases.emplace_back(entry->name);
    }
  }
  const auto fabric = nic_fabric(ids, !nic.name.empty());
  if (!fabric) return;
  nic.fabric = *fabric;
  nic.pci_device = ids.device;
  nic.location = location_of(machine, device);
  if (nic.name.empty() && !nic.aliases.empty()) {
    const auto name = std::ranges::min_element(nic.aliases);  // cxi0 before hsn0
    nic.name = *name;
    nic.aliases.erase(name);
  }
  facts.nics.push_back(std::move(nic));
}

}  // namespace

PciAddress address_of(const Loaded& machine, hwloc_obj_t object) {
  const auto& pci = object->attr->pcidev;  // a bridge's attributes start with the same
  return {machine.domains[pci.domain], pci.bus, pci.dev, pci.func};
}

std::vector<hwloc_obj_t> partitions_of(hwloc_obj_t device) {
  // ROCm lists partitions side by side, and Level Zero under their card.
  std::vector<hwloc_obj_t> partitions;
  for (hwloc_obj_t entry : entries_of(device)) {
    const std::string_view name = entry->name;
    if (name.starts_with("rsmi")) partitions.push_back(entry);
    if (name.starts_with("ze")) return entries_of(entry);
  }
  return partitions;
}

int read_devices(const Loaded& machine, MachineFacts& facts) {
  int seen = 0;
  for (auto* at = machine.first(HWLOC_TYPE_DEPTH_PCI_DEVICE); at != nullptr; at = at->next_cousin) {
    const auto& pci = at->attr->pcidev;
    const PciIds ids{pci.class_id, pci.vendor_id, pci.device_id};
    const PciAddress address = address_of(machine, at);
    if (const auto vendor = gpu_vendor_at(address, ids)) {
      add_gpus(at, *vendor, location_of(machine, at), facts);
    } else if (auto accelerator = other_accelerator(address, ids)) {
      facts.other_accelerators.push_back(*std::move(accelerator));
    } else {
      add_nic(machine, at, ids, facts);
    }
    ++seen;
  }
  return seen;
}

}  // namespace rankfit::hwloc
