#pragma once

#include <vector>

#include "core/order/mapper.hpp"
#include "core/order/nodes/host_tree.hpp"
#include "core/order/nodes/node_traffic.hpp"

namespace rankfit::order {

/// A host for each node of `traffic`, so that few of `kept` span domains, and then so that the cost
/// is low. `distances` are as for a SlotTree of the hosts.
std::vector<int> search_hosts(const Traffic& traffic, std::vector<NodeGroup> kept,
                              const HostTree& hosts, const std::vector<std::int64_t>& distances,
                              const MapOptions& options);

}  // namespace rankfit::order
