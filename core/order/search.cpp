#include "core/order/search.hpp"

#include <algorithm>

#include "core/order/division.hpp"
#include "core/order/tiling.hpp"

namespace rankfit::order {
namespace {

/// `outer` as levels over the groups of `inner`, which have one size.
std::vector<Level> levels_over(const Level& inner, Levels outer) {
  std::vector<Level> levels;
  for (const Level& level : outer) {
    levels.push_back({.step = level.step});
    for (const Range group : level.groups)
      levels.back().add_group(group.size / inner.groups[0].size);
  }
  return levels;
}

}  // namespace

Search::Candidate Search::priced(Arrangement rank_at) const {
  const std::int64_t cost = cost_of(traffic_, levels_, rank_at);
  return {std::move(rank_at), cost};
}

void Search::offer(Candidate& candidate, Arrangement rank_at) const {
  Candidate other = priced(std::move(rank_at));
  if (other.cost < candidate.cost) candidate = std::move(other);
}

Search::Candidate Search::from_the_top(int start, Random random, Progress progress) const {
  Arrangement rank_at = identity(traffic_.ranks());
  const int count = static_cast<int>(levels_.size());
  for (int level = count - 1; level >= 0; --level) {
    const Level& inner = levels_[level];
    // Annealing improves small groups at less expense than bisecting them again.
    const bool is_small = level == 0 && traffic_.ranks() < 16 * inner.count();
    divide(traffic_, inner, level + 1 < count ? &levels_[level + 1] : nullptr,
           {.tries = budget_.tries,
            .rounds = is_small ? 0 : budget_.rounds,
            .in_halves = start % 2 == 0,
            .parallel_for = budget_.parallel_for},
           random, rank_at, progress.part(count - 1 - level, count));
  }
  return priced(std::move(rank_at));
}

/// Keeps the innermost groups whole, and searches for the best places for them.
void Search::regroup(Candidate& candidate, Random& random) const {
  const Level& inner = levels_.front();
  if (levels_.size() < 2 || !inner.is_even()) return;
  const Traffic between =
      traffic_.between(groups_of_ranks(inner, candidate.rank_at), inner.count());
  const std::vector<Level> outer = levels_over(inner, levels_.subspan(1));
  // Each level down gets less, or the work would multiply with the depth of the tree.
  Budget less = budget_;
  less.starts = (less.starts + 1) / 2;
  less.finalists = 1;
  less.reheats = 0;
  less.sweeps /= 2;
  const Arrangement group_at = Search(between, outer, less).best(identity(inner.count()), random);
  offer(candidate, with_groups_moved(inner, candidate.rank_at, group_at));
}

void Search::polish(Candidate& candidate, int reheat, Random random, Progress progress) const {
  Arrangement rank_at = candidate.rank_at;
  const double hot = starting_heat(reheat);
  const Schedule schedule{budget_.sweeps * sweep_of(traffic_), hot, std::min(0.15, hot / 3)};
  anneal(traffic_, levels_, schedule, {}, random, rank_at, budget_.parallel_for, progress);
  offer(candidate, std::move(rank_at));
  regroup(candidate, random);
}

std::optional<Search::Candidate> Search::tiled(Random random) const {
  std::optional<Arrangement> rank_at = tile(traffic_, levels_);
  if (!rank_at) return std::nullopt;
  Candidate candidate = priced(std::move(*rank_at));
  regroup(candidate, random);
  return candidate;
}

Arrangement Search::best(const Arrangement& given, Random& random, Progress progress) const {
  std::vector<Candidate> leaders;
  const auto enter = [&](Candidate candidate) {
    const auto at = std::ranges::lower_bound(leaders, candidate.cost, {}, &Candidate::cost);
    if (at != leaders.end() && at->cost == candidate.cost) return;
    leaders.insert(at, std::move(candidate));
    if (std::ssize(leaders) > budget_.finalists) leaders.pop_back();
  };
  enter(priced(given));
  std::vector<std::optional<Candidate>> starts(budget_.starts + 1);
  const std::uint64_t seed = random.next();
  budget_.parallel_for(budget_.starts + 1, [&](int start) {
    starts[start] =
        start == budget_.starts
            ? tiled({seed, start})
            : from_the_top(start, {seed, start}, progress.part(0, 2).part(start, budget_.starts));
  });
  for (std::optional<Candidate>& start : starts) {
    if (start) enter(std::move(*start));
  }
  const auto polish_as = [&](int turn, Candidate& candidate, int reheat) {
    polish(candidate, reheat, {~seed, turn},
           progress.part(1, 2).part(turn, budget_.finalists + budget_.reheats));
  };
  const int finalists = static_cast<int>(leaders.size());
  budget_.parallel_for(finalists, [&](int index) { polish_as(index, leaders[index], 0); });
  Candidate& winner = *std::ranges::min_element(leaders, {}, &Candidate::cost);
  for (int reheat = 1; reheat <= budget_.reheats; ++reheat)
    polish_as(finalists + reheat - 1, winner, reheat);
  return std::move(winner.rank_at);
}

}  // namespace rankfit::order
