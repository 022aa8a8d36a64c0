#pragma once

#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit::tests {

struct Shape {
  int packages = 1;
  int numa = 1;   ///< in each package
  int l3 = 1;     ///< in each NUMA node
  int cores = 4;  ///< in each L3
  int threads = 1;
};

/// Numbered as Linux does on x86: first one thread of every core, then the next.
inline MachineFacts machine_of(Shape shape) {
  MachineFacts facts;
  const int total = shape.packages * shape.numa * shape.l3 * shape.cores;
  const auto groups_of = [&](int size) {
    std::vector<CpuSet> groups(total / size);
    for (int cpu = 0; cpu < total * shape.threads; ++cpu) groups[cpu % total / size].insert(cpu);
    return groups;
  };
  facts.cpus = groups_of(total).front();
  facts.cores = groups_of(1);
  facts.l3_caches = groups_of(shape.cores);
  facts.packages = groups_of(total / shape.packages);
  for (const CpuSet& cpus : groups_of(shape.cores * shape.l3)) {
    facts.numa_nodes.push_back({static_cast<int>(facts.numa_nodes.size()), cpus});
  }
  return facts;
}

/// A device on bus `buses[0]` under bridges on the other buses, with 16 lanes of PCIe 4 throughout.
inline PciLocation slot(std::optional<int> numa, const std::vector<int>& buses,
                        std::string host_bridge = "") {
  PciLocation location{.host_bridge = std::move(host_bridge), .numa = numa};
  for (const int bus : buses)
    location.chain.push_back({{0, static_cast<std::uint8_t>(bus)}, {link_mbps(16, 16), 16, 16}});
  return location;
}

inline Gpu gpu_at(PciLocation location) {
  return {.id = {location.address()}, .location = std::move(location)};
}

inline Nic nic_at(std::string name, PciLocation location, Fabric fabric = Fabric::infiniband,
                  int megabits = 200'000) {
  return {std::move(name), fabric, {{1, PortState::up, megabits}}, std::move(location)};
}

/// With a GPU on each of these NUMA nodes, on buses 1, 2 and so on.
inline MachineFacts with_gpus(MachineFacts facts, const std::vector<std::optional<int>>& nodes) {
  for (const std::optional<int> node : nodes)
    facts.gpus.push_back(gpu_at(slot(node, {static_cast<int>(facts.gpus.size()) + 1})));
  return facts;
}

}  // namespace rankfit::tests
