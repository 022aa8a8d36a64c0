#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/order/mapper.hpp"
#include "core/order/nodes/node_job.hpp"

namespace rankfit::order {

/// What an order of nodes puts on the network.
struct NodeLoad {
  Load load;
  /// By the level at which the two hosts meet. The last entry is for those that meet at none.
  std::vector<std::int64_t> bytes_meeting_at;
  /// For each axis and level, the groups of ranks that are under several of its switches.
  std::vector<std::vector<int>> spanning;
  int split = 0;  ///< the groups to keep together that span domains
};

struct NodeOrder {
  std::vector<int> host_of;  ///< by node rank
  NodeLoad before;           ///< of the order given, in which node n has host n
  NodeLoad after;
  std::vector<std::int64_t> distances;
};

/// The order is the same on every run. It is the one given, unless it splits fewer groups than
/// that, or as many at a lower cost.
NodeOrder order_nodes(const NodeJob& job, std::vector<std::int64_t> distances = {},
                      MapOptions options = {});

/// By node rank.
std::vector<std::string> hosts_in_order(const NodeJob& job, const NodeOrder& order);

/// The hosts that get no node, in the order given.
std::vector<std::string> hosts_left_out(const NodeJob& job, const NodeOrder& order);

/// Each rank's slot, where the slots of each host follow those of the one before.
std::vector<int> slots_of_ranks(std::span<const int> host_of, int ranks_per_node);

}  // namespace rankfit::order
