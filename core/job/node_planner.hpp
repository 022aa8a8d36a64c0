#pragma once

#include <optional>

#include "core/node/pattern/mapper.hpp"

namespace rankfit {

/// Plans the `offered` CPUs of one kind of node. It borrows `mapping` and `options`.
class NodePlanner {
 public:
  NodePlanner(Topology topology, const CpuSet& offered, const Mapping& mapping,
              const PlanOptions& options);
  NodePlanner(const NodePlanner&) = delete;
  NodePlanner& operator=(const NodePlanner&) = delete;

  /// What the pattern puts on the node; else one rank a GPU; else one a NUMA node.
  [[nodiscard]] int natural_ranks() const;
  [[nodiscard]] int ranks_with_own_cores() const;
  [[nodiscard]] int ranks_with_own_threads() const;

  [[nodiscard]] std::vector<Seat> seats(int ranks) const;
  /// Picks the GPUs anew, for seats that came from several patterns.
  void repick_gpus(std::span<Seat> seats) const;
  /// The ranks are numbered from 0, and have no host.
  [[nodiscard]] Plan finish(std::span<const Seat> seats) const;

 private:
  Topology topology_;
  const Mapping& mapping_;
  const PlanOptions& options_;
  NodeGpus gpus_;
  CpuSet pool_;
  std::optional<PatternMapper> mapper_;
};

}  // namespace rankfit
