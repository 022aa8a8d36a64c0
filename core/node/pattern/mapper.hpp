#pragma once

#include "core/node/binding.hpp"
#include "core/node/gpus/node_gpus.hpp"
#include "core/node/pattern/pattern.hpp"

namespace rankfit {

/// A pattern laid over the usable CPUs of one node. It borrows its arguments.
class PatternMapper {
 public:
  PatternMapper(const Topology& topology, const NodeGpus& gpus, const CpuSet& pool,
                const Mapping& mapping);

  /// The ranks that the pattern puts on the node, after pruning.
  [[nodiscard]] int room() const;

  /// The CPUs of the first `ranks` of them, in the order of rank-by. Where the pattern counts ranks
  /// by GPU, each binding has that GPU too.
  [[nodiscard]] std::vector<Binding> cpus(int ranks) const;

  /// The same with GPUs picked for those CPUs. There must be a view of the GPUs for each rank.
  [[nodiscard]] std::vector<Binding> bindings(int ranks) const;

 private:
  [[nodiscard]] std::vector<CpuSet> objects_of(Level level) const;
  [[nodiscard]] std::vector<int> counts_for(int ranks) const;

  const Topology& topology_;
  const NodeGpus& gpus_;
  const CpuSet& pool_;
  const Mapping& mapping_;
  Level innermost_ = Level::node;
  std::vector<CpuSet> objects_;  // of the innermost level
  std::vector<int> counts_;      // the ranks on each
};

/// Applies bind-to and rank-by to the bindings of an automatic plan.
void rebind_and_renumber(const Topology& topology, const CpuSet& pool, const Mapping& mapping,
                         std::vector<Binding>& bindings);

}  // namespace rankfit
