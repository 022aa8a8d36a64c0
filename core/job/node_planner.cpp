#include "core/job/node_planner.hpp"

#include <algorithm>

#include "core/findings.hpp"
#include "core/node/describe.hpp"
#include "core/node/gpu_pick.hpp"
#include "core/node/planner.hpp"
#include "core/node/pool.hpp"

namespace rankfit {

NodePlanner::NodePlanner(Topology topology, const CpuSet& offered, const Mapping& mapping,
                         const PlanOptions& options)
    : topology_(std::move(topology)),
      mapping_(mapping),
      options_(options),
      gpus_(gpus_of_machine(topology_, options)),
      pool_(usable_cpus(topology_, offered, options)) {
  if (!mapping.pattern.limits.empty()) mapper_.emplace(topology_, gpus_, pool_, mapping, options);
}

int NodePlanner::natural_ranks() const {
  if (mapper_) return mapper_->ranks();
  if (gpus_.gpus.empty()) {
    return static_cast<int>(std::ranges::count_if(
        topology_.domains(),
        [&](const NumaDomain& domain) { return domain.cpus.intersects(pool_); }));
  }
  if (options_.gpus_per_rank == all_devices) return 1;
  return std::max(1, static_cast<int>(gpus_.gpus.size()) / options_.gpus_per_rank);
}

int NodePlanner::ranks_with_own_cores() const {
  return static_cast<int>(topology_.cores_of(pool_).size()) / options_.cores_per_rank.value_or(1);
}

int NodePlanner::ranks_with_own_threads() const { return capacity(topology_, pool_, options_); }

std::vector<Seat> NodePlanner::seats(int ranks) const {
  if (mapper_) return mapper_->seats(ranks);
  std::vector<Seat> seats = plan_seats(topology_, gpus_, pool_, ranks, options_);
  rebind_and_renumber(topology_, pool_, mapping_, options_.oversubscribe, seats);
  return seats;
}

void NodePlanner::repick_gpus(std::span<Seat> seats) const {
  pick_gpus(topology_, gpus_, options_.gpus_per_rank, seats);
}

Plan NodePlanner::finish(std::span<const Seat> seats) const {
  Plan plan = describe(topology_, gpus_, seats, options_, true);
  explain_plan(topology_, gpus_, pool_, options_, seats, plan);
  return plan;
}

}  // namespace rankfit
