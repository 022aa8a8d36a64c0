#include "backends/topology_source/sysfs/sysfs.hpp"

#include <fmt/format.h>

#include "backends/topology_source/sysfs/cgroup.hpp"
#include "backends/topology_source/sysfs/gpus.hpp"
#include "backends/topology_source/sysfs/parts.hpp"
#include "base/text.hpp"

namespace rankfit::sysfs {
namespace {

using GpusByDevice = std::map<PciAddress, std::vector<Gpu>>;

std::vector<Gpu> in_partitions(const Gpu& gpu, std::size_t count) {
  if (count < 2) return {gpu};
  std::vector<Gpu> partitions(count, gpu);
  for (int index = 0; Gpu & partition : partitions) partition.id.partition = index++;
  return partitions;
}

/// A sandbox may hide a GPU from the PCI tree, and a saved tree may lack its vendor.
GpusByDevice gpus_of_drivers(const Tree& tree, Scan& scan, std::vector<std::string>& notes) {
  GpusByDevice gpus;
  for (const NvidiaGpu& gpu : scan.nvidia_gpus(tree)) {
    if (gpu.excluded) {
      notes.push_back(fmt::format("The driver excludes the GPU {}.", to_string(gpu.pci)));
      gpus[gpu.pci] = {};
    } else {
      const bool mig = gpu.mig_instances > 0;
      gpus[gpu.pci] = in_partitions(
          {.id = {gpu.pci}, .name = gpu.name, .uuid = mig ? "" : gpu.uuid, .mig = mig},
          gpu.mig_instances);
    }
  }
  for (const KfdGpu& gpu : scan.kfd_gpus(tree)) {
    gpus[gpu.id.pci].push_back({.id = gpu.id,
                                .vendor = Vendor::amd,
                                .uuid = gpu.uuid,
                                .pci_device = gpu.pci_device,
                                .compute_units = gpu.compute_units});
  }
  return gpus;
}

void read_devices(const Tree& tree, Scan& scan, MachineFacts& facts) {
  GpusByDevice gpus = gpus_of_drivers(tree, scan, facts.notes);
  PciBus bus(tree);
  std::string closed_nics;
  for (const PciDevice& device : scan.pci(tree).devices) {
    const auto vendor = gpu_vendor_at(device.address, device.ids);
    if (vendor && !gpus.contains(device.address)) {
      gpus[device.address] = in_partitions({{device.address}, *vendor},
                                           vendor == Vendor::intel ? intel_tiles(tree, device) : 1);
    }
    if (const auto found = gpus.find(device.address); found != gpus.end()) {
      const PciLocation location = bus.locate(device);
      const auto model =
          vendor == Vendor::amd ? tree.text(device.folder + "product_name") : std::nullopt;
      for (Gpu& gpu : found->second) {
        gpu.location = location;
        gpu.pci_class = device.ids.pci_class;
        if (device.ids.device != 0) gpu.pci_device = device.ids.device;
        if (model) gpu.name = *model;
      }
    } else if (auto accelerator = other_accelerator(device.address, device.ids)) {
      facts.other_accelerators.push_back(*std::move(accelerator));
    } else if (auto nic = read_nic(tree, bus, device)) {
      if (nic->fabric == Fabric::ethernet || may_open_nic(tree, device)) {
        facts.nics.push_back(*std::move(nic));
      } else {
        add_item(closed_nics, ", ", nic->name);
        ++facts.condition.closed_nics;
      }
    }
  }
  if (!closed_nics.empty())
    facts.notes.push_back(fmt::format(
        "NICs whose device files this process cannot open are left out: {}.", closed_nics));
  for (const auto& [address, partitions] : gpus) {
    facts.gpus.insert(facts.gpus.end(), partitions.begin(), partitions.end());
  }
}

}  // namespace

MachineFacts read_machine(const Tree& tree, Scan& scan, const CpuSet& own_cpus) {
  MachineFacts facts;
  read_cpus(tree, scan.online_cpus(tree), facts);
  if (own_cpus != facts.cpus) facts.allowed = cgroup_cpus(tree);
  facts.cpu_quota = cgroup_quota(tree);
  facts.numa_nodes = read_nodes(tree, facts.cpus);
  read_devices(tree, scan, facts);
  return facts;
}

}  // namespace rankfit::sysfs
