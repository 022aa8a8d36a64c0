#pragma once

#include <optional>

#include "core/node/binding.hpp"
#include "core/node/gpus/node_gpus.hpp"

namespace rankfit {

/// Ranks whose CPUs are to be chosen. It borrows the topology and the GPUs.
struct CpuProblem {
  /// In `cores`, for a rank that shares what the others leave.
  static constexpr int flexible = 0;

  const Topology& topology;
  const NodeGpus& gpus;
  CpuSet pool;
  std::vector<int> cores;       ///< of each rank
  std::vector<CpuSet> cpusets;  ///< each rank's part of the pool; empty if all may have all of it
  bool may_span = true;         ///< whether few ranks without GPUs get shares of several NUMA nodes

  [[nodiscard]] int ranks() const { return static_cast<int>(cores.size()); }
};

/// A binding for each rank, no two with a CPU in common; nothing if the ranks do not fit.
std::optional<std::vector<Binding>> plan_cpus(const CpuProblem& problem);

/// Bindings that overlap as little as can be, and evenly. A flexible rank gets one thread, or one
/// core if others ask for cores. Nothing if the ranks' cpusets rule them out.
std::optional<std::vector<Binding>> plan_oversubscribed(const CpuProblem& problem);

}  // namespace rankfit
