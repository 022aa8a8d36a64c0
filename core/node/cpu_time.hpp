#pragma once

// What a cgroup's limit on CPU time means for a node's ranks.

#include <span>
#include <vector>

#include "core/node/decide.hpp"

namespace rankfit {

/// A job with a quota, no cpuset and only some of the node's GPUs shares its CPUs with other jobs.
/// They would choose the same cores, so its ranks get whole NUMA nodes, unless the options name
/// CPUs.
bool shares_cpus_with_strangers(const NodeRequest& request);

/// Widens the bindings of such a job. It returns how many threads each rank may keep busy, or
/// nothing if no quota limits them.
std::vector<int> fit_to_quota(const NodeRequest& request, Decision& decision,
                              std::span<Binding> bindings);

}  // namespace rankfit
