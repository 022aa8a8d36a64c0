#pragma once

#include <rankfit/place.hpp>

#include "core/node/rank_list.hpp"

namespace rankfit {

struct NodeOutcome {
  std::vector<RankFacts> facts;  ///< in local rank order, as `plan.ranks` is
  Plan plan;
  /// For each rank, the options that would ask for what it got, as to_line() writes them.
  std::vector<std::string> options;
};

/// The findings that name this rank. Those that name none go to the plan's first rank.
std::vector<Finding> findings_for(const Plan& plan, const Placement& rank);

/// Throws an Error of kind device if the rank has no GPU, with the reason from its findings.
void require_gpu(const Placement& placement);

/// place() for the ranks of one node, where each needs the whole node's answer. Collective.
/// `require_gpu` and `log` are left to the caller.
NodeOutcome place_node(Communicator& node, const TopologySource& machine,
                       const DeviceSource& devices, const PlaceOptions& options);

/// The same for copies of this one process: as many as `plan` would place by default on the CPUs
/// and GPUs that it has, if `slots` is not given. Not collective.
NodeOutcome place_slots(std::optional<int> slots, const TopologySource& machine,
                        const DeviceSource& devices, const PlaceOptions& options);

}  // namespace rankfit
