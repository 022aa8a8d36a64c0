#pragma once

#include <rankfit/paths.hpp>

namespace rankfit {

/// 0 for local, 2 for remote, and 1 for what is neither.
constexpr int remoteness(Distance distance) {
  if (distance == Distance::local) return 0;
  return distance == Distance::remote ? 2 : 1;
}

/// What ranks NICs before load and bandwidth do. Less is nearer.
struct NicNearness {
  PathType path = PathType::dis;
  bool other_host_bridge = true;
  int remoteness = 0;

  bool operator==(const NicNearness&) const = default;
  auto operator<=>(const NicNearness&) const = default;
};

NicNearness nic_nearness(const Topology& topology, const PciLocation& gpu, const PciLocation& nic,
                         PathType path);

}  // namespace rankfit
