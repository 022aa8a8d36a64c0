#include "core/node/divide.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/node/costs.hpp"
#include "core/node/gpu_pick.hpp"
#include "core/node/hand_out.hpp"
#include "core/node/planner.hpp"

namespace rankfit {
namespace {

class Divider {
 public:
  Divider(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
          std::span<const RankFacts> ranks, const PlanOptions& options)
      : topology_(topology),
        node_(node),
        pool_(pool),
        ranks_(ranks),
        options_(options),
        count_(static_cast<int>(ranks.size())) {
    for (const RankFacts& rank : ranks) {
      cpusets_.push_back(permitted(pool, rank));
      if (cpusets_.back().empty())
        refuse("the cpuset of rank {} has none of the usable CPUs, {}", rank.rank, to_string(pool));
    }
  }

  [[nodiscard]] std::vector<Seat> seats() const {
    const std::vector<int> floors =
        options_.cores_per_rank ? std::vector<int>() : cores_held_apart();
    std::optional<std::vector<Seat>> seats = seats_with(options_);
    if (!floors.empty()) {
      if (!seats || !reach(*seats, floors)) seats = seats_as_large_as(floors);
      std::vector<Seat> unmoved = unmoved_seats();
      return seats && flaws(*seats) <= flaws(unmoved) ? std::move(*seats) : std::move(unmoved);
    }
    if (seats) return std::move(*seats);
    if (options_.cores_per_rank) {
      refuse("the ranks' own cpusets do not have {} for each; lower --cores-per-rank",
             counted(*options_.cores_per_rank, "core"));
    }
    if (!options_.oversubscribe) {
      refuse(
          "the ranks do not fit their own cpusets without sharing CPUs; use fewer ranks, or "
          "--oversubscribe");
    }
    return unmoved_seats();
  }

 private:
  /// Each rank's number of cores, if the launcher gave each CPUs of its own; else nothing.
  [[nodiscard]] std::vector<int> cores_held_apart() const {
    CpuSet seen;
    std::vector<int> cores;
    for (const RankFacts& rank : ranks_) {
      const CpuSet held = rank.process.cpus & pool_;
      if (held.empty() || seen.intersects(held)) return {};
      seen |= held;
      cores.push_back(static_cast<int>(topology_.cores_of(held).size()));
    }
    // A lone rank that holds all that it may was not bound by anyone.
    const bool unbound = count_ == 1 && ranks_[0].process.cpus.includes(
                                            permitted(topology_.allowed_cpus(), ranks_[0]));
    return unbound ? std::vector<int>() : cores;
  }

  [[nodiscard]] bool reach(const std::vector<Seat>& seats, const std::vector<int>& floors) const {
    for (std::size_t rank = 0; rank < floors.size(); ++rank) {
      if (std::ssize(topology_.cores_of(seats[rank].cpus)) < floors[rank]) return false;
    }
    return true;
  }

  /// The plan for ranks that are all alike is the best there is, if its seats can be handed out.
  [[nodiscard]] std::optional<std::vector<Seat>> seats_with(const PlanOptions& options) const {
    if (auto seats = hand_out(node_, ranks_, plan_seats(topology_, node_, pool_, count_, options)))
      return seats;
    return seats_by_rank(options.cores_per_rank ? std::vector<int>(count_, *options.cores_per_rank)
                                                : std::vector<int>());
  }

  [[nodiscard]] std::optional<std::vector<Seat>> seats_as_large_as(
      const std::vector<int>& floors) const {
    PlanOptions as_held = options_;
    as_held.cores_per_rank = floors.front();
    const bool all_equal = std::ranges::count(floors, floors.front()) == count_;
    const bool fit = capacity(topology_, pool_, as_held) >= count_;
    return all_equal && fit ? seats_with(as_held) : seats_by_rank(floors);
  }

  /// The pick's priorities, by the farthest of each rank's CPUs. Less is better.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> flaws(const std::vector<Seat>& seats) const {
    std::vector<int> loads(node_.gpus.size(), 0);
    std::int64_t crowding = 0;
    std::int64_t cost = 0;
    for (const Seat& seat : seats) {
      for (const int gpu : seat.gpus) {
        crowding += loads[gpu]++;
        cost += cost_of(farthest_distance(topology_, seat.cpus, node_.gpus[gpu].location));
      }
    }
    return {crowding, cost};
  }

  /// Picks each rank's GPUs first, then finds it cores near them.
  [[nodiscard]] std::optional<std::vector<Seat>> seats_by_rank(std::vector<int> cores) const {
    std::vector<Seat> picked(count_);
    for (int rank = 0; rank < count_; ++rank) picked[rank].cpus = cpusets_[rank];
    pick_gpus(topology_, node_, options_.gpus_per_rank, picked);
    SeatRequest request{.pool = pool_, .ranks = count_, .cores = std::move(cores)};
    for (Seat& seat : picked)
      request.claims.push_back({std::move(seat.gpus), std::move(seat.cpus)});
    return try_seats(topology_, node_, request);
  }

  [[nodiscard]] std::vector<Seat> unmoved_seats() const {
    std::vector<Seat> seats(count_);
    for (int rank = 0; rank < count_; ++rank) {
      const CpuSet held = ranks_[rank].process.cpus & cpusets_[rank];
      seats[rank].cpus = held.empty() ? cpusets_[rank] : held;
    }
    pick_gpus(topology_, node_, options_.gpus_per_rank, seats);
    return seats;
  }

  const Topology& topology_;
  const NodeGpus& node_;
  const CpuSet& pool_;
  std::span<const RankFacts> ranks_;
  const PlanOptions& options_;
  int count_;
  std::vector<CpuSet> cpusets_;
};

}  // namespace

std::vector<Seat> divide(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                         std::span<const RankFacts> ranks, const PlanOptions& options) {
  return Divider(topology, node, pool, ranks, options).seats();
}

}  // namespace rankfit
