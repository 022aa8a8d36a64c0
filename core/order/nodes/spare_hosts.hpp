#pragma once

#include <set>
#include <vector>

#include "core/order/nodes/host_tree.hpp"

namespace rankfit::order {

/// The hosts among which the search chooses for a job of this many nodes, sorted by switch. Parts
/// of the network that hold the whole job come first, and then those with the most room for its
/// largest groups. Hosts beyond twice the job's are left out, unless they hold more groups of some
/// size.
std::vector<int> candidate_hosts(const HostTree& hosts, int nodes,
                                 const std::set<int>& group_sizes);

}  // namespace rankfit::order
