#pragma once

#include <numeric>

#include "tests/core/fixtures.hpp"

namespace rankfit::tests {

/// Up to `most_nodes` NUMA nodes, with GPUs anywhere or nowhere, and often only a part allowed.
inline Topology random_machine(Dice& dice, int most_nodes, int most_gpus) {
  const int packages = dice.between(1, 2);
  const Shape shape{packages, dice.between(1, most_nodes / packages), dice.between(1, 2),
                    dice.between(1, 4), dice.between(1, 2)};
  std::vector<std::optional<int>> nodes(dice.between(0, most_gpus));
  for (auto& node : nodes)
    node = dice.one_in(6) ? std::nullopt
                          : std::optional(dice.between(0, shape.packages * shape.numa - 1));
  MachineFacts facts = with_gpus(machine_of(shape), nodes);
  for (Gpu& gpu : facts.gpus) {
    if (dice.one_in(3)) gpu.location.near_cpus = dice.one_of(facts.l3_caches);
  }
  if (dice.one_in(2)) {
    facts.allowed.emplace();
    for (const int cpu : dice.some_of(facts.cpus.to_vector())) facts.allowed->insert(cpu);
  }
  return Topology(facts);
}

inline int usable_cores(const Topology& machine, const CpuSet& cpus) {
  return static_cast<int>(machine.cores_of(cpus & machine.allowed_cpus()).size());
}

/// The machine with random links between its GPUs, and with NICs of two speeds on some NUMA nodes.
inline Topology with_links_and_nics(Dice& dice, const Topology& machine) {
  MachineFacts facts = machine.facts();
  const int odds = dice.between(2, 6);
  for (std::size_t one = 0; one < facts.gpus.size(); ++one) {
    for (std::size_t other = 0; other < one; ++other) {
      if (dice.one_in(odds))
        facts.gpu_links.push_back(
            {facts.gpus[one].id, facts.gpus[other].id, 25'000 * dice.between(1, 3)});
    }
  }
  for (int nic = dice.between(0, 4); nic > 0; --nic) {
    PciLocation location = slot(dice.one_of(facts.numa_nodes).id, {0x80 + nic});
    location.chain[0].link.mbps /= dice.between(1, 2);
    facts.nics.push_back(nic_at("nic" + std::to_string(nic), location, Fabric::infiniband,
                                dice.one_in(3) ? 100'000 : 400'000));
  }
  return Topology(facts);
}

inline std::vector<int> all_gpus(const Topology& machine) {
  std::vector<int> all(machine.gpus().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace rankfit::tests
