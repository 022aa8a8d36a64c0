#pragma once

#include "core/node/binding.hpp"
#include "core/node/gpus/node_gpus.hpp"
#include "core/node/rank_list.hpp"

namespace rankfit {

/// All that the decision for one node depends on.
struct NodeRequest {
  Topology topology;
  RankList ranks;
  CpuPolicy policy = CpuPolicy::keep;
  /// For the whole node: each rank's own request replaces its per-rank fields.
  PlanOptions options;
  /// Each program's own pattern has given the ranks their CPUs already, so only devices are left.
  bool is_mapped = false;
};

struct Decision {
  std::vector<Placement> ranks;  ///< without findings
  NodeGpus gpus;
  CpuSet pool;  ///< the CPUs that were there to hand out; empty where the ranks kept their own
  /// The ranks came with CPUs of their own, and kept that many where a plan would give fewer.
  bool kept_core_counts = false;
};

/// The one decision behind every command and every entry point: the CPUs, GPUs and NICs of a node's
/// ranks. What cannot be done is an Error of kind input that says what can.
Decision decide(const NodeRequest& request);

/// The CPUs that the policy lets a plan hand out, before the options narrow them.
CpuSet offered_cpus(const NodeRequest& request);

/// Whether the GPUs' links can change the decision, which is when a rank takes several of the GPUs
/// that it may choose from, but not all.
constexpr bool links_matter(int gpus_asked, std::size_t gpus_on_offer) {
  return gpus_asked > 1 && static_cast<std::size_t>(gpus_asked) < gpus_on_offer;
}

}  // namespace rankfit
