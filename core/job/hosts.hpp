#pragma once

#include <cstdint>
#include <functional>
#include <rankfit/plan.hpp>

#include "core/matching/classes.hpp"
#include "core/node/empty_node.hpp"
#include "core/node/pattern/pattern.hpp"

namespace rankfit {

/// Refuses a job of no ranks, or of more than the limit.
void check_ranks(std::optional<std::int64_t> ranks);

/// Hosts with copies of one Topology and the same key.
Classes alike_hosts(const std::vector<Host>& hosts, const std::vector<int>& keys);

/// Appends to `numbers[h]` the job's numbers, from `next` on, for `counts[h]` more ranks on host h.
void number_ranks(std::vector<int> counts, Level rank_by, int& next,
                  std::vector<std::vector<int>>& numbers);

/// What each host has room for.
std::vector<NodeRoom> rooms_of(const std::vector<Host>& hosts, const PlanOptions& options);

/// Decides and explains each kind of node once, from the request for its first host.
std::vector<Plan> plan_kinds(const std::vector<Host>& hosts, const Classes& kinds,
                             const std::function<NodeRequest(int host)>& request_for);

/// Copies the plan of each kind of node onto its hosts.
Plan assemble(const std::vector<Host>& hosts, const Classes& kinds, const std::vector<Plan>& plans,
              const std::vector<std::vector<int>>& numbers, int total);

}  // namespace rankfit
