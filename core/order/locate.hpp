#pragma once

#include <rankfit/plan.hpp>
#include <span>

#include "core/order/slots.hpp"

namespace rankfit::order {

/// What tells where a rank is inside its node.
struct Holding {
  CpuSet cpus;
  std::optional<GpuId> gpu;

  bool operator==(const Holding&) const = default;
};

/// The slots of one node's ranks, without host or switches. Inside a host an address is
/// package/NUMA node/L3 cache, with "any" where a rank spans several.
Slots locate_in_node(const Topology& topology, std::span<const Holding> ranks);

/// Appends the slots from locate_in_node() to a job's.
void add_node(Slots& job, const Slots& node, const std::string& switches, const std::string& host);

/// Sorts slots by the ranks that now hold them.
Slots in_rank_order(Slots slots, std::span<const int> ranks);

/// A slot for each rank of `plan`. They have no switches.
Slots slots_of_plan(const Plan& plan, const std::vector<Host>& hosts);

/// `plan`, where rank r has what rank `slot_of[r]` had.
Plan reordered_plan(const Plan& plan, std::span<const int> slot_of);

}  // namespace rankfit::order
