#pragma once

#include <span>
#include <vector>

#include "core/matching/classes.hpp"
#include "core/node/decide.hpp"

namespace rankfit {

/// The GPUs that the ranks of a node may use, and who sees which.
struct NodeGpus {
  std::vector<Gpu> gpus;  ///< in PCI order
  /// Each distinct visible list: by ordinal, an index into `gpus`, or -1 for one that is ruled out.
  std::vector<std::vector<int>> lists;
  std::vector<int> list_of_rank;  ///< empty if all ranks have the first list

  [[nodiscard]] int list_index(std::size_t rank) const {
    return list_of_rank.empty() ? 0 : list_of_rank[rank];
  }
  [[nodiscard]] const std::vector<int>& seen_by(std::size_t rank) const {
    return lists[list_index(rank)];
  }
  /// The rank's ordinal for a GPU, or -1 if it does not see it.
  [[nodiscard]] int ordinal(std::size_t rank, int gpu) const;
};

/// Where a GPU or its parent sits, or null if the machine's description lacks it.
const PciLocation* locate(const Topology& topology, const GpuId& id);

/// For a plan: every rank sees every GPU of one vendor, in PCI order.
NodeGpus gpus_of_machine(const Topology& topology, const PlanOptions& options);

/// For a running job: the union of what the ranks see, matched by UUID and id, never by ordinal.
NodeGpus gpus_seen_by(const Topology& topology, std::span<const RankFacts> ranks,
                      const PlanOptions& options);

}  // namespace rankfit
