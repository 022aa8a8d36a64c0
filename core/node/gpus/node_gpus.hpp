#pragma once

#include <vector>

#include "core/node/rank_list.hpp"

namespace rankfit {

/// What some ranks see of a node's GPUs, and how many of them each gets.
struct GpuView {
  /// By ordinal: an index into NodeGpus::gpus, or -1 for a GPU that is ruled out.
  std::vector<int> list;
  std::vector<int> usable;  ///< the list without those
  int count = 0;
};

/// The GPUs that the ranks of a node may use, and who sees which.
struct NodeGpus {
  std::vector<Gpu> gpus;  ///< in PCI order
  std::vector<GpuView> views;
  std::vector<int> view_index;  ///< of each rank

  [[nodiscard]] const GpuView& view_of(std::size_t rank) const { return views[view_index[rank]]; }
  /// The rank's ordinal for a GPU, or -1 if it does not see it.
  [[nodiscard]] int ordinal(std::size_t rank, int gpu) const;
};

/// The union of what the ranks that want GPUs see, matched by UUID and id, never by ordinal. The
/// options may narrow it. A rank that asks for more GPUs than it may use is an Error.
NodeGpus gpus_seen_by(const Topology& topology, const RankList& ranks, const PlanOptions& options);

/// Whether `wanted` names this GPU; an address stands for all its partitions.
inline bool names_gpu(const GpuId& wanted, const GpuId& id) {
  return wanted.pci == id.pci && (!wanted.partition || wanted.partition == id.partition);
}

/// The GPUs that the options name, by id or by index.
std::vector<GpuId> named_gpus(const Topology& topology, const PlanOptions& options);

}  // namespace rankfit
