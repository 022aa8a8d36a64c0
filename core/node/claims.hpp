#pragma once

#include "core/node/node_gpus.hpp"

namespace rankfit {

/// GPUs that go to a rank together. The planner spreads the ranks evenly over the claims, so a list
/// with one claim for each rank fixes every rank's GPUs.
struct Claim {
  std::vector<int> gpus;  ///< indexes into NodeGpus::gpus
  CpuSet cpuset;          ///< if not empty, the rank must stay inside it
};

/// The claims for `ranks` ranks with `per_rank` GPUs each, in PCI order. Several GPUs of one claim
/// are as near one another as can be.
std::vector<Claim> claims_for(const Topology& topology, const NodeGpus& node, int ranks,
                              int per_rank);

}  // namespace rankfit
