#include <algorithm>
#include <limits>
#include <span>

#include "topology/nic_nearness.hpp"

namespace rankfit {
namespace {

Path path_over(PathType type, std::span<const PciHop> up, std::span<const PciHop> down) {
  Path path{type, std::numeric_limits<int>::max()};
  for (const auto hops : {up, down}) {
    for (const PciHop& hop : hops) {
      path.mbps = std::min(path.mbps, hop.link.mbps);
      path.captured = path.captured || hop.link.captured;
    }
  }
  return path;
}

/// Between the CPU and a device, whose data does not take its PCIe links if it has C2C.
Path path_to_cpu(PathType type, const PciLocation& device) {
  return device.c2c_mbps > 0 ? Path{type, device.c2c_mbps} : path_over(type, device.chain, {});
}

std::optional<PathType> stated_type(const PciLocation& from, const PciLocation& to) {
  const auto stated = std::ranges::find(from.stated_paths, to.address(), &StatedPath::to);
  return stated == from.stated_paths.end() ? std::nullopt : std::optional(stated->type);
}

PathType type_through_cpu(const PciLocation& one, const PciLocation& other) {
  if (one.numa && other.numa) return one.numa == other.numa ? PathType::phb : PathType::sys;
  const bool apart = !one.local_cpus.empty() && !other.local_cpus.empty() &&
                     !one.local_cpus.intersects(other.local_cpus);
  return apart ? PathType::sys : PathType::dis;
}

Path path_in_tree(const PciLocation& one, const PciLocation& other) {
  const std::span<const PciHop> up = one.chain;
  const std::span<const PciHop> down = other.chain;
  for (std::size_t steps_up = 0; steps_up < up.size(); ++steps_up) {
    const auto common = std::ranges::find(down, up[steps_up].address, &PciHop::address);
    if (common == down.end()) continue;
    const auto steps_down = static_cast<std::size_t>(common - down.begin());
    const std::size_t steps = std::max(steps_up, steps_down);
    // Two partitions of one device have no PCIe link between them, so the device's own is used.
    return path_over(steps <= 2 ? PathType::pix : PathType::pxb,
                     up.first(steps == 0 ? 1 : steps_up), down.first(steps_down));
  }
  const PathType type = type_through_cpu(one, other);
  // The link between two Grace processors is the narrowest then, and no source gives its rate.
  if (one.c2c_mbps > 0 && other.c2c_mbps > 0 && type != PathType::phb) return {type};
  const Path first = path_to_cpu(type, one);
  const Path second = path_to_cpu(type, other);
  return {type, std::min(first.mbps, second.mbps), first.captured || second.captured};
}

}  // namespace

std::string_view to_string(PathType type) {
  switch (type) {
    case PathType::pix:
      return "PIX";
    case PathType::pxb:
      return "PXB";
    case PathType::phb:
      return "PHB";
    case PathType::sys:
      return "SYS";
    case PathType::dis:
      break;
  }
  return "DIS";
}

Path path_between(const PciLocation& one, const PciLocation& other) {
  Path path = path_in_tree(one, other);
  path.type = stated_type(one, other).value_or(stated_type(other, one).value_or(path.type));
  return path;
}

Path path_from_memory(std::optional<int> numa_node, const PciLocation& device) {
  const bool near = !numa_node || numa_node == device.numa;
  return path_to_cpu(near ? PathType::phb : PathType::sys, device);
}

const PciHop* degraded_hop(const PciLocation& device) {
  // A GPU with C2C sends data over its PCIe link only if it shares a switch.
  if (device.c2c_mbps > 0 && device.chain.size() <= 2) return nullptr;
  // Hops pair up into links: an endpoint or upstream port, then the port that it is plugged into.
  for (std::size_t lower = 0; lower < device.chain.size(); lower += 2) {
    const PciLink& link = device.chain[lower].link;
    const int slot = lower + 1 < device.chain.size() ? device.chain[lower + 1].link.max_width : 0;
    const int possible = slot > 0 ? std::min(slot, link.max_width) : link.max_width;
    if (!link.captured && link.trained_width > 0 && link.trained_width < possible) {
      return &device.chain[lower];
    }
  }
  return nullptr;
}

NicNearness nic_nearness(const Topology& topology, const PciLocation& gpu, const PciLocation& nic,
                         PathType path) {
  const bool same_bridge = !gpu.host_bridge.empty() && gpu.host_bridge == nic.host_bridge;
  return {path, !same_bridge, remoteness(topology.distance(gpu.local_cpus, nic))};
}

std::optional<NicPath> best_nic_for_cpu(const Topology& topology, std::optional<int> numa_node) {
  const std::vector<const Nic*> nics = default_nics(topology);
  if (nics.empty()) return std::nullopt;
  CpuSet cpus;
  for (const NumaNode& node : topology.facts().numa_nodes) {
    if (node.id == numa_node) cpus = node.cpus;
  }
  // Nodes with the same CPUs (DDR and HBM) are known to devices by the lowest id.
  if (const auto ids = topology.numa_of(cpus); ids.size() == 1) numa_node = ids.front();
  const Nic* best = std::ranges::min(nics, {}, [&](const Nic* nic) {
    const Path path = path_from_memory(numa_node, nic->location);
    return std::tuple(path.type, remoteness(topology.distance(cpus, nic->location)), -path.mbps);
  });
  return NicPath{best, path_from_memory(numa_node, best->location)};
}

std::optional<NicPath> best_nic_for_gpu(const Topology& topology, std::optional<GpuId> gpu) {
  const auto gpus = gpu ? std::span(&topology.gpu(*gpu), 1) : std::span(topology.gpus());
  std::optional<NicPath> best;
  std::pair<NicNearness, int> best_key;
  for (const Nic* nic : default_nics(topology)) {
    for (const Gpu& from : gpus) {
      const Path path = path_between(from.location, nic->gpu_side());
      const std::pair key(nic_nearness(topology, from.location, nic->gpu_side(), path.type),
                          -path.mbps);
      if (best && key >= best_key) continue;
      best = {nic, path};
      best_key = key;
    }
  }
  return best;
}

}  // namespace rankfit
