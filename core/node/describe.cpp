#include "core/node/describe.hpp"

#include "core/node/costs.hpp"
#include "core/node/nic_pick.hpp"

namespace rankfit {

Plan describe(const Topology& topology, const NodeGpus& node, std::span<const Seat> seats,
              const PlanOptions& options, bool planned) {
  Plan plan;
  plan.ranks.resize(seats.size());
  for (int local = 0; local < std::ssize(seats); ++local) {
    const Seat& seat = seats[local];
    Placement& rank = plan.ranks[local];
    rank.rank = rank.local_rank = local;
    rank.cpus = seat.cpus;
    rank.numa = topology.numa_of(seat.cpus);
    rank.memory_nodes = rank.numa;
    rank.cores = static_cast<int>(topology.cores_of(seat.cpus).size());
    for (const int index : seat.gpus) {
      const Gpu& gpu = node.gpus[index];
      const Distance distance = planned && seat.gpus.size() == 1
                                    ? farthest_distance(topology, seat.cpus, gpu.location)
                                    : topology.distance(seat.cpus, gpu.location);
      rank.gpus.push_back(
          {gpu.id, node.ordinal(local, index), distance, gpu.location.numa, gpu.vendor, gpu.uuid});
    }
  }
  pick_nics(topology, node, seats, options, plan.ranks);
  return plan;
}

}  // namespace rankfit
