#include "core/node/describe.hpp"

#include <algorithm>
#include <map>

#include "core/node/costs.hpp"
#include "core/node/nic_pick.hpp"

namespace rankfit {

std::vector<Placement> describe(const NodeRequest& request, const NodeGpus& gpus,
                                std::span<const Binding> bindings) {
  const Topology& topology = request.topology;
  std::vector<Placement> ranks(bindings.size());
  std::map<CpuSet, int> core_counts;  // Unbound ranks would each count the whole node again.
  for (int local = 0; local < std::ssize(ranks); ++local) {
    const Binding& binding = bindings[local];
    Placement& rank = ranks[local];
    rank.rank = request.ranks.number(local);
    rank.host = request.ranks[local].process.host;
    rank.local_rank = local;
    rank.cpus = binding.cpus;
    rank.numa = topology.numa_of(rank.cpus);
    rank.memory_nodes = topology.memory_of(rank.cpus);
    rank.hbm_nodes = topology.hbm_of(rank.cpus);
    const auto [counted, is_new] = core_counts.try_emplace(rank.cpus);
    if (is_new) counted->second = static_cast<int>(topology.cores_of(rank.cpus).size());
    rank.cores = counted->second;
    const bool by_farthest = request.policy != CpuPolicy::keep && binding.gpus.size() == 1;
    for (const int index : binding.gpus) {
      const Gpu& gpu = gpus.gpus[index];
      const Distance distance = by_farthest ? farthest_distance(topology, rank.cpus, gpu.location)
                                            : topology.distance(rank.cpus, gpu.location);
      rank.gpus.push_back(
          {gpu.id, gpus.ordinal(local, index), distance, gpu.location.numa, gpu.vendor, gpu.uuid});
    }
    // A program that uses only the first of its GPUs should find the nearest there.
    if (rank.gpus.size() > 1) std::ranges::stable_sort(rank.gpus, {}, &PlacedGpu::distance);
  }
  pick_nics(request, gpus, bindings, ranks);
  return ranks;
}

}  // namespace rankfit
