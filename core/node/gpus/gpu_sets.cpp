#include "core/node/gpus/gpu_sets.hpp"

#include <algorithm>
#include <numeric>

#include "core/matching/even_loads.hpp"
#include "core/matching/matcher.hpp"
#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_tree.hpp"
#include "core/node/gpus/islands.hpp"
#include "core/node/gpus/set_search.hpp"

namespace rankfit {
namespace {

/// The matching of groups of ranks to GPUs, in which a group's ranks take different GPUs each.
class SetMatching {
 public:
  /// Where nothing more important decides, a rank gets the GPUs that are `proposed` for it.
  SetMatching(const GpuSetProblem& problem, std::span<const GpuSet> proposed)
      : groups_(classify(
            static_cast<int>(proposed.size()),
            [&](int rank) { return hash_in(hash_of(proposed[rank]), problem.ranks.of[rank]); },
            [&](int a, int b) {
              return problem.ranks.of[a] == problem.ranks.of[b] && proposed[a] == proposed[b];
            })),
        costs_(groups_.count(), problem.costs.devices()),
        tiers_(problem.tiers) {
    for (int group = 0; group < groups_.count(); ++group) {
      const int rank = groups_.first[group];
      fill_row(costs_.row(group), problem, rank, proposed[rank]);
      supply_.push_back(groups_.size[group] * problem.set_size[problem.ranks.of[rank]]);
    }
    preference_ = preference_by(problem.positions, pairs());
  }

  [[nodiscard]] std::vector<GpuSet> sets() const {
    std::vector<std::vector<int>> gpus_of_group(groups_.count());
    for (const auto& [group, gpu, ranks] : match(as_problem()).allotments)
      gpus_of_group[group].insert(gpus_of_group[group].end(), ranks, gpu);
    for (std::vector<int>& gpus : gpus_of_group) std::ranges::sort(gpus);

    // No GPU is in the list more often than the group has ranks, so dealing it out in turn gives no
    // rank the same one twice.
    std::vector<GpuSet> sets(groups_.of.size());
    std::vector<std::size_t> turn(groups_.count(), 0);
    for (std::size_t rank = 0; rank < sets.size(); ++rank) {
      const int group = groups_.of[rank];
      const std::vector<int>& gpus = gpus_of_group[group];
      for (std::size_t at = turn[group]++; at < gpus.size(); at += groups_.size[group])
        sets[rank].push_back(gpus[at]);
    }
    return sets;
  }

  /// For each GPU.
  [[nodiscard]] std::vector<LoadRange> load_ranges() const {
    const Classes devices = alike_devices(costs_, tiers_);
    const std::vector<LoadRange> of_class = even_loads(as_problem(), devices);
    std::vector<LoadRange> ranges;
    ranges.reserve(devices.of.size());
    for (const int kind : devices.of) ranges.push_back(of_class[kind]);
    return ranges;
  }

 private:
  static void fill_row(std::span<int> row, const GpuSetProblem& problem, int rank,
                       const GpuSet& proposed) {
    const std::span<const int> costs = problem.costs.row(problem.ranks.of[rank]);
    for (int gpu = 0; gpu < std::ssize(row); ++gpu) {
      if (costs[gpu] == CostTable::forbidden) continue;
      const int tie = proposed.empty()                            ? tie_part(costs[gpu])
                      : std::ranges::binary_search(proposed, gpu) ? 0
                                                                  : 1;
      row[gpu] = tie + (problem.distance_first ? distance_part(costs[gpu]) : 0);
    }
  }

  [[nodiscard]] int pairs() const { return std::reduce(supply_.begin(), supply_.end()); }
  [[nodiscard]] MatchProblem as_problem() const {
    return {.costs = costs_,
            .supply = supply_,
            .count = pairs(),
            .pair_limit = groups_.size,
            .preference = preference_,
            .tier = tiers_};
  }

  Classes groups_;
  CostTable costs_;
  std::span<const int> tiers_;
  std::vector<int> supply_;
  std::vector<int> preference_;
};

/// A good start for ranks that are all alike, however many they and the GPUs are. Otherwise the
/// sets are empty.
std::vector<GpuSet> proposal_by_tree(const Topology& topology, std::span<const Gpu> gpus,
                                     const GpuSetProblem& problem) {
  std::vector<GpuSet> proposed(problem.ranks.of.size());
  if (problem.ranks.count() > 1 || problem.set_size.front() < 2) return proposed;
  const std::span<const int> costs = problem.costs.row(0);
  std::vector<int> usable;
  for (int gpu = 0; gpu < std::ssize(costs); ++gpu) {
    if (costs[gpu] != CostTable::forbidden) usable.push_back(gpu);
  }
  const std::vector<GpuSet> sets =
      sets_by_tree(topology, gpus, usable, problem.set_size.front(), problem.ranks.size.front());
  std::vector<std::array<std::int64_t, 4>> merits;  // the last field is the index
  for (const GpuSet& set : sets) {
    auto& [split, distance, position, index] = merits.emplace_back();
    index = std::ssize(merits) - 1;
    for (const int gpu : set) {
      if (package_of(topology, gpus[gpu]) != package_of(topology, gpus[set.front()])) split = 1;
      distance += distance_part(costs[gpu]);
      position += problem.positions[gpu];
    }
  }
  std::ranges::sort(merits);
  for (std::size_t rank = 0; rank < proposed.size(); ++rank)
    proposed[rank] = sets[merits[rank % merits.size()].back()];
  return proposed;
}

/// Where ranks with one GPU even out the loads, two larger sets may lie on the same GPUs while
/// others are in none. Those two ranks would then crowd the same cores.
bool sets_pile_up(const GpuSetProblem& problem, std::span<const GpuSet> sets) {
  std::vector<int> loads(problem.costs.devices(), 0);
  for (const GpuSet& set : sets) {
    for (const int gpu : set) loads[gpu] += set.size() > 1 ? 1 : 0;
  }
  return std::ranges::count(problem.set_size, 1) > 0 &&
         std::ranges::max(loads) > std::ranges::min(loads) + 1;
}

void sort_within_groups(std::vector<GpuSet>& sets, const Classes& ranks) {
  std::vector<std::vector<GpuSet>> of_group(ranks.count());
  for (std::size_t rank = 0; rank < sets.size(); ++rank)
    of_group[ranks.of[rank]].push_back(std::move(sets[rank]));
  for (std::vector<GpuSet>& group : of_group) std::ranges::sort(group, std::greater());
  for (std::size_t rank = 0; rank < sets.size(); ++rank) {
    sets[rank] = std::move(of_group[ranks.of[rank]].back());
    of_group[ranks.of[rank]].pop_back();
  }
}

}  // namespace

std::vector<GpuSet> choose_gpu_sets(const Topology& topology, std::span<const Gpu> gpus,
                                    const GpuSetProblem& problem) {
  const SetMatching first(problem, proposal_by_tree(topology, gpus, problem));
  std::vector<GpuSet> sets = first.sets();
  const bool searches = is_worth_searching(problem);
  if (searches || (topology.has_links() && has_choice_of_sets(problem))) {
    const SetScorer scorer(topology, gpus, problem);
    const std::vector<LoadRange> ranges = first.load_ranges();
    std::optional<std::vector<GpuSet>> best;
    if (searches) best = best_sets(problem, scorer, ranges, sets);
    if (!best) {
      if (const auto proposed = proposal_by_links(topology, gpus, problem, ranges)) {
        std::vector<GpuSet> linked = SetMatching(problem, *proposed).sets();
        if (scorer.total(linked) < scorer.total(sets)) sets = std::move(linked);
      }
      if (searches) best = improved_by_swaps(problem, scorer, ranges, sets);
    }
    if (best) sets = SetMatching(problem, *best).sets();
    if (sets_pile_up(problem, sets)) {
      GpuSetProblem alone = problem;
      std::ranges::replace(alone.set_size, 1, 0);
      std::vector<GpuSet> apart =
          SetMatching(problem, choose_gpu_sets(topology, gpus, alone)).sets();
      if (scorer.total(apart) <= scorer.total(sets)) sets = std::move(apart);
    }
  }
  sort_within_groups(sets, problem.ranks);
  return sets;
}

}  // namespace rankfit
