#pragma once

#include <rankfit/place.hpp>

#include "core/node/decide.hpp"

namespace rankfit {

struct NodeOutcome {
  std::vector<RankFacts> facts;  ///< in local rank order, as `plan.ranks` is
  Plan plan;
  std::vector<int> core_counts;  ///< how many cores each rank's new CPUs touch
};

/// place() for the ranks of one node, where each needs the whole node's answer. Collective.
/// `require_gpu` and `log` are left to the caller.
NodeOutcome place_node(Communicator& node, const TopologySource& machine,
                       const DeviceSource& devices, const PlaceOptions& options);

}  // namespace rankfit
