#pragma once

#include "core/node/binding.hpp"
#include "core/node/gpus/node_gpus.hpp"

namespace rankfit {

struct Division {
  std::vector<Binding> bindings;
  bool kept_core_counts = false;  ///< see Decision
};

/// The automatic plan of `pool`: binding i suits the request of rank i, the GPUs that it sees and
/// its cpuset. Ranks that came with disjoint masks keep at least as many cores as those had. If the
/// ranks do not fit, an Error says what would.
Division divide(const Topology& topology, const NodeGpus& gpus, const CpuSet& pool,
                const RankList& ranks, const PlanOptions& options);

}  // namespace rankfit
