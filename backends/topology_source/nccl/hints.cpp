#include "backends/topology_source/nccl/hints.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace rankfit {
namespace {

/// The file's place for a device, in the machine's terms. Its NUMA number counts where the machine
/// has that node. Otherwise its CPU mask does, which also serves a guest that shows just one node.
PciLocation hinted_place(PciLocation place, const MachineFacts& hints,
                         const MachineFacts& machine) {
  const auto is_named = [&](const NumaNode& node) { return node.id == place.numa; };
  if (machine.numa_nodes.size() > 1 && std::ranges::any_of(machine.numa_nodes, is_named)) {
    return place;
  }
  const auto node = std::ranges::find_if(hints.numa_nodes, is_named);
  if (node != hints.numa_nodes.end()) place.near_cpus = node->cpus & machine.cpus;
  place.numa.reset();
  return place;
}

void move_to(PciLocation& device, const PciLocation& hinted, HintScope scope) {
  const bool keeps_node =
      scope == HintScope::switches && (device.numa || !device.near_cpus.empty());
  if (!keeps_node && (hinted.numa || !hinted.near_cpus.empty())) {
    device.numa = hinted.numa;
    device.near_cpus = hinted.near_cpus;
  }
  // Each element of the file makes two hops, so a longer chain means that it names a switch.
  if (hinted.chain.size() <= 2) return;
  const PciHop own = device.chain.empty() ? hinted.chain.front() : device.chain.front();
  device.chain = hinted.chain;
  device.chain.front().address = own.address;
  if (device.chain.front().link.mbps == 0) device.chain.front().link = own.link;
}

}  // namespace

bool lacks_locality(const MachineFacts& machine) {
  return machine.gpus.empty() || std::ranges::any_of(machine.gpus, [&](const Gpu& gpu) {
           const CpuSet& near = gpu.location.near_cpus;
           return !gpu.location.numa && (near.empty() || near.includes(machine.cpus));
         });
}

int apply_hints(const MachineFacts& hints, MachineFacts& machine, HintScope scope) {
  std::map<PciAddress, PciLocation> places;
  const auto add_place = [&](const PciLocation& place) {
    places.emplace(place.address(), hinted_place(place, hints, machine));
  };
  for (const Gpu& gpu : hints.gpus) add_place(gpu.location);
  for (const Nic& nic : hints.nics) add_place(nic.location);
  std::ranges::for_each(hints.unidentified_devices, add_place);

  std::set<PciAddress> found;
  const auto move = [&](PciLocation& device, const PciAddress& address) {
    // NCCL lists all the functions of a card under its first.
    auto place = places.find(address);
    if (place == places.end()) place = places.find({address.domain, address.bus, address.device});
    if (place == places.end()) return;
    move_to(device, place->second, scope);
    found.insert(place->first);
  };
  for (Gpu& gpu : machine.gpus) move(gpu.location, gpu.id.pci);
  for (Nic& nic : machine.nics) move(nic.location, PciAddress(nic.location.address()));
  for (auto& [address, place] : places) {
    if (!found.contains(address)) machine.unidentified_devices.push_back(std::move(place));
  }
  machine.gpu_links.insert(machine.gpu_links.end(), hints.gpu_links.begin(), hints.gpu_links.end());
  machine.switch_links.insert(machine.switch_links.end(), hints.switch_links.begin(),
                              hints.switch_links.end());
  return static_cast<int>(found.size());
}

void add_hinted_devices(const MachineFacts& hints, MachineFacts& machine) {
  std::set<PciAddress> added;
  const auto add = [&](const auto& hinted, auto& own) {
    for (auto device : hinted) {
      device.location = hinted_place(device.location, hints, machine);
      added.insert(device.location.address());
      own.push_back(std::move(device));
    }
  };
  add(hints.gpus, machine.gpus);
  add(hints.nics, machine.nics);
  std::erase_if(machine.unidentified_devices,
                [&](const PciLocation& place) { return added.contains(place.address()); });
}

}  // namespace rankfit
