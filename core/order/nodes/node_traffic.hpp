#pragma once

#include <cstdint>
#include <vector>

#include "core/order/nodes/mesh.hpp"
#include "core/order/traffic.hpp"

namespace rankfit::order {

/// The nodes that some groups of ranks lie on.
struct NodeGroup {
  std::vector<int> nodes;  ///< ascending, and at least two
  int count = 1;           ///< how many groups of ranks lie on exactly these
};

/// What a job asks of the network, where each node has consecutive ranks.
struct NodeTraffic {
  Traffic between;  ///< with a vertex for each node
  std::int64_t inside_bytes = 0;
  /// For each axis of the mesh, those of its groups that leave a node.
  std::vector<std::vector<NodeGroup>> groups;
};

/// `ranks_per_node` divides the job's size. The traffic of single ranks is never built.
NodeTraffic node_traffic_of(const Mesh& mesh, int ranks_per_node);
NodeTraffic node_traffic_of(const Traffic& ranks, int ranks_per_node);

}  // namespace rankfit::order
