#pragma once

#include "core/node/decide.hpp"

namespace rankfit {

/// A rank as a plan supposes it: unbound, and seeing all the GPUs of one vendor in PCI order. That
/// is the vendor of the GPUs that the options name, else the machine's main one.
RankFacts unbound_rank(const Topology& topology, const PlanOptions& options);

/// The request of `ranks` such ranks, numbered from 0.
NodeRequest empty_node_request(const Topology& topology, int ranks, const PlanOptions& options);

/// How many ranks a node takes.
struct NodeRoom {
  int by_default = 0;  ///< what the pattern puts there; else one for each GPU, or each NUMA node
  int with_own_cores = 0;
  int with_own_threads = 0;
  int gpus = 0;  ///< that a rank may choose from
};

/// For copies of the request's first rank.
NodeRoom room_for(const NodeRequest& request);

}  // namespace rankfit
