#pragma once

#include <rankfit/topology.hpp>

#include "core/matching/classes.hpp"

namespace rankfit {

/// One number that orders the pick's priorities. An exchange of ranks passes each of at most 4,096
/// devices once, so no sum of lesser costs along it reaches the next greater one.
constexpr int cost_of(Distance distance) {
  constexpr int not_local = 1 << 28;
  constexpr int remote = 1 << 14;
  if (distance == Distance::local) return 0;
  return distance == Distance::remote ? not_local + remote : not_local;
}

/// Among equally distant devices: 0 inside its own cache, 1 inside its NUMA node, else 2.
inline int tie_cost(const CpuSet& cpus, const PciLocation& device) {
  if (cpus.empty() || !device.local_cpus.includes(cpus)) return 2;
  return device.near_cpus.includes(cpus) ? 0 : 1;
}

/// The two parts of a sum of cost_of() and tie_cost().
constexpr int tie_part(int cost) { return cost % 4; }
constexpr int distance_part(int cost) { return cost - tie_part(cost); }

/// The distance from the farthest of `cpus`, which is what a plan is judged by.
inline Distance farthest_distance(const Topology& topology, const CpuSet& cpus,
                                  const PciLocation& device) {
  if (device.local_cpus.empty()) return Distance::unknown;
  if (device.local_cpus.includes(cpus)) return Distance::local;
  for (const CpuSet& package : topology.packages()) {
    if (package.intersects(cpus) && !package.intersects(device.local_cpus)) return Distance::remote;
  }
  return Distance::package;
}

inline std::uint64_t hash_of(const CpuSet& cpus) {
  std::uint64_t hash = 0;
  for (const auto [first, last] : cpus.ranges()) hash = hash_in(hash_in(hash, first), last);
  return hash;
}

}  // namespace rankfit
