#pragma once

#include "core/audit/checks.hpp"

namespace rankfit {

/// Running ranks in the form of a request and its placements, so that the same checks apply.
struct ObservedNode {
  /// With each rank's own options. Where they do not say how many GPUs it asked for, that is the
  /// number that it is taken to drive.
  NodeRequest request;
  std::vector<Placement> ranks;
  std::vector<Gpu> gpus;          ///< those that the ranks may use
  std::vector<GpuId> named_gpus;  ///< by the options, also those that no rank sees
  CpuSet reach;                   ///< the CPUs that a new launch of the job could use
  bool shares_node = false;
  bool assumed_modulo = false;
};

ObservedNode observe_node(const Topology& topology, std::span<const RankState> states,
                          const AuditOptions& options);

/// Measures each GPU's distance from the nearest of its rank's CPUs, as an audit does.
void measure_from_nearest(const Topology& topology, std::span<Placement> ranks);

/// Measures the distance of a rank's only GPU from the farthest of its CPUs, as a plan does.
void measure_from_farthest(const Topology& topology, std::span<Placement> ranks);

}  // namespace rankfit
