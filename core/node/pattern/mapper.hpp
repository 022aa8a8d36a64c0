#pragma once

#include "core/node/binding.hpp"
#include "core/node/node_gpus.hpp"
#include "core/node/pattern/pattern.hpp"

namespace rankfit {

/// A ppr pattern laid over the usable CPUs of one node. It borrows its arguments.
class PatternMapper {
 public:
  PatternMapper(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                const Mapping& mapping, const PlanOptions& options);

  /// The ranks that the pattern puts on the node, after pruning.
  [[nodiscard]] int ranks() const;

  /// The first `ranks` of them, in the order of --rank-by, with GPUs picked for their CPUs.
  [[nodiscard]] std::vector<Seat> seats(int ranks) const;

 private:
  [[nodiscard]] std::vector<CpuSet> objects_of(Level level) const;

  const Topology& topology_;
  const NodeGpus& node_;
  const CpuSet& pool_;
  const Mapping& mapping_;
  const PlanOptions& options_;
  Level innermost_ = Level::node;
  std::vector<CpuSet> objects_;  // of the innermost level
  std::vector<int> counts_;      // the ranks on each
};

/// Applies --bind-to and --rank-by to the seats of an automatic plan.
void rebind_and_renumber(const Topology& topology, const CpuSet& pool, const Mapping& mapping,
                         bool oversubscribe, std::vector<Seat>& seats);

}  // namespace rankfit
