#pragma once

#include <rankfit/topology.hpp>
#include <string>
#include <utility>
#include <vector>

namespace rankfit {

/// The links of one kind and rate.
struct LinkGroup {
  LinkKind kind = LinkKind::nvlink;
  int mbps = 0;
  std::vector<std::pair<int, int>> pairs;  ///< indexes into Topology::gpus(), the lower first
  /// It holds every pair of GPUs on different devices, or for `on_device` every pair on one.
  bool complete = false;
};

/// The links between Topology::gpus(), fastest first.
std::vector<LinkGroup> link_groups(const Topology& topology);

/// "NVLink 50 GB/s"
std::string to_string(const LinkGroup& group);

}  // namespace rankfit
