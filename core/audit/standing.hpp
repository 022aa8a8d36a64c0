#pragma once

#include <rankfit/audit.hpp>
#include <utility>

#include "core/node/nic_pick.hpp"
#include "core/node/node_gpus.hpp"

namespace rankfit {

/// A node's ranks as they stand, beside the best that the same job could have had.
struct Standing {
  Topology topology;
  std::span<const RankState> ranks;
  CpuSet allowed;  ///< what the ranks' cpusets permit between them
  int allowed_cores = 0;
  std::vector<VisibleGpu> seen;  ///< the GPUs that they see between them
  std::vector<Placement> now;    ///< in the order of `ranks`
  std::vector<Placement> best;   ///< likewise
  bool assumed_modulo = false;
};

Standing find_standing(const Topology& topology, std::span<const RankState> ranks);

/// Partitions may share an id (MIG) or a UUID (CPX), but not both.
using GpuKey = std::pair<GpuId, std::string>;

template <class AnyGpu>
GpuKey key_of(const AnyGpu& gpu) {
  return {gpu.id, gpu.uuid};
}

/// Where the GPU sits that the rank's NICs are judged from, or null.
const PciLocation* nic_anchor(const Topology& topology, const Placement& rank);

/// The NIC that answers to `name`, or null.
const Nic* find_nic(const Topology& topology, std::string_view name);

/// Whether the rank is known to use one of the machine's NICs.
bool names_a_nic(const Topology& topology, const RankState& rank);

}  // namespace rankfit
