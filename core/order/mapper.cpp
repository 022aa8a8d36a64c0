#include "core/order/mapper.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/order/division.hpp"
#include "core/order/exhaustive.hpp"
#include "core/order/linked_nodes.hpp"
#include "core/order/search.hpp"
#include "core/order/tiling.hpp"

namespace rankfit::order {
namespace {

/// The work grows in step with the traffic, and small jobs get more of it for their size.
Budget budget_for(const Traffic& traffic, const MapOptions& options) {
  const std::int64_t sweep = sweep_of(traffic);
  const auto affordable = [&](std::int64_t steps, int least, int most) {
    return static_cast<int>(std::clamp<std::int64_t>(steps / sweep, least, most));
  };
  if (options.high_effort) {
    return {.starts = affordable(600'000, 3, 32),
            .tries = 4,
            .rounds = 4,
            .finalists = 3,
            .reheats = affordable(20'000, 2, 32),
            .sweeps = affordable(150'000'000, 1000, 20'000),
            .parallel_for = options.parallel_for};
  }
  return {.starts = affordable(60'000, 1, 8),
          .tries = affordable(100'000, 2, 4),
          .rounds = affordable(2'000'000, 1, 2),
          .finalists = 1,
          .reheats = affordable(4'000, 0, 11),
          .sweeps = affordable(25'000'000, 50, 2000),
          .parallel_for = options.parallel_for};
}

/// The fewest bytes that a pair needs to matter: the lighter pairs add up to a thousandth of all.
/// A run's set-up often sends a few bytes between most pairs.
std::int64_t least_that_matters(const Traffic& traffic) {
  if (traffic.pairs() < 1000) return 1;
  std::array<std::int64_t, 64> bytes_by_width{};
  traffic.for_each_pair([&](int, int, std::int64_t bytes) {
    bytes_by_width[std::bit_width(static_cast<std::uint64_t>(bytes)) - 1] += bytes;
  });
  std::int64_t room = traffic.total_bytes() / 1000;
  int width = 0;
  for (; width < 62 && bytes_by_width[width] <= room; ++width) room -= bytes_by_width[width];
  return std::int64_t{1} << width;
}

std::vector<int> breadth_first(const Traffic& traffic) {
  std::vector<int> ranks;
  std::vector<bool> seen(traffic.ranks(), false);
  const auto reach = [&](int rank) {
    if (!seen[rank]) ranks.push_back(rank);
    seen[rank] = true;
  };
  std::size_t next = 0;
  for (int root = 0; root < traffic.ranks(); ++root) {
    for (reach(root); next < ranks.size(); ++next) {
      for (const Edge& edge : traffic.edges(ranks[next])) reach(edge.peer);
    }
  }
  return ranks;
}

class Mapper {
 public:
  Mapper(const Traffic& traffic, const SlotTree& slots, const MapOptions& options)
      : slots_(slots), options_(options), levels_(slots.levels()), traffic_(traffic) {
    // Levels deep inside a node matter little, and are arranged once, for the winner alone.
    std::int64_t greatest = 0;
    for (const Level& level : levels_) greatest = std::max(greatest, level.step);
    while (minor_ < slots.levels_inside() && levels_[minor_].step < greatest / 8) ++minor_;
  }

  Arrangement best() {
    Arrangement rank_at = slots_.slot_at();
    if (!levels_.empty()) {
      rank_at = search();
      if (!options_.minimize_total) spare_the_busiest_node(rank_at);
      arrange_minor_levels(rank_at);
    }
    follow_links(traffic_, slots_, options_.high_effort ? 5'000 : 250, random_, rank_at);
    return rank_at;
  }

 private:
  [[nodiscard]] Levels major_levels() const { return levels_.subspan(minor_); }

  [[nodiscard]] std::int64_t busiest(const Arrangement& rank_at) const {
    return std::ranges::max(bytes_leaving(traffic_, slots_.nodes(), rank_at));
  }

  Arrangement search() {
    Traffic heavy = traffic_.reduced(least_that_matters(traffic_), 1);
    // A large job whose peers have distant numbers would spend its time waiting for memory.
    const bool renumbers = heavy.ranks() > 8192 && !is_grid(heavy);
    const std::vector<int> rank_of = renumbers ? breadth_first(heavy) : identity(heavy.ranks());
    std::vector<int> scratch(heavy.ranks(), -1);
    heavy = heavy.among(rank_of, scratch);
    Arrangement rank_at = translated(Search(heavy, major_levels(), budget_for(heavy, options_))
                                         .best(translated(slots_.slot_at(), inverse(rank_of)),
                                               random_, Progress(options_.progress).part(0, 10, 9)),
                                     rank_of);
    if (heavy.pairs() < traffic_.pairs())
      anneal(traffic_, major_levels(),
             {.steps = sweep_of(traffic_) * (options_.high_effort ? 200 : 30)}, {}, random_,
             rank_at, options_.parallel_for);
    const Arrangement& given = slots_.slot_at();
    return cost_of(traffic_, major_levels(), rank_at) < cost_of(traffic_, major_levels(), given)
               ? rank_at
               : given;
  }

  /// Brings the busiest node down to what it had in the order given, which is the fallback. Each
  /// attempt anneals under a rising penalty, and then from the best so far without passing the cap.
  void spare_the_busiest_node(Arrangement& rank_at) {
    const std::int64_t cap = busiest(slots_.slot_at());
    if (busiest(rank_at) <= cap) return;
    const Levels levels = major_levels();
    const Budget budget = budget_for(traffic_, options_);
    const std::int64_t steps = budget.sweeps * sweep_of(traffic_) / 2;
    const auto farthest = static_cast<double>(slots_.distances().back());
    constexpr double forbidden = std::numeric_limits<double>::infinity();
    Arrangement best = slots_.slot_at();
    const auto relieve_busiest = [&](Arrangement tried, double hot,
                                     std::initializer_list<double> penalties) {
      for (const double penalty : penalties) {
        anneal(traffic_, levels, {steps, hot, 0.1}, {&slots_.nodes(), cap, penalty}, random_, tried,
               options_.parallel_for);
        if (busiest(tried) > cap) continue;
        if (cost_of(traffic_, levels, tried) < cost_of(traffic_, levels, best))
          best = std::move(tried);
        return;
      }
    };
    for (int attempt = 0; attempt <= budget.reheats; ++attempt) {
      relieve_busiest(rank_at, starting_heat(attempt),
                      {farthest, 8 * farthest, 64 * farthest, forbidden});
      relieve_busiest(best, starting_heat(attempt), {forbidden});
    }
    rank_at = std::move(best);
  }

  /// Keeps each innermost major group's ranks, and the better of its old and its new arrangement.
  void arrange_minor_levels(Arrangement& rank_at) {
    if (minor_ == 0) return;
    Arrangement divided = rank_at;
    const DivisionEffort effort{.tries = options_.high_effort ? 6 : 2,
                                .rounds = 2,
                                .from_given = true,
                                .parallel_for = options_.parallel_for};
    for (int level = minor_ - 1; level >= 0; --level)
      divide(traffic_, levels_[level], &levels_[level + 1], effort, random_, divided,
             Progress(options_.progress).part(9, 10).part(minor_ - 1 - level, minor_));
    const Level& outer = levels_[minor_];
    std::vector<std::int64_t> saving(outer.count(), 0);
    const std::vector<int> home = groups_of_ranks(outer, rank_at);
    for (const Level& level : levels_.first(minor_)) {
      const std::vector<int> was = groups_of_ranks(level, rank_at);
      const std::vector<int> now = groups_of_ranks(level, divided);
      traffic_.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
        saving[home[rank]] +=
            level.step * bytes *
            (static_cast<int>(was[rank] != was[peer]) - static_cast<int>(now[rank] != now[peer]));
      });
    }
    for (int group = 0; group < outer.count(); ++group) {
      const Range range = outer.groups[group];
      if (saving[group] > 0) std::ranges::copy(range.of(divided), range.of(rank_at).begin());
    }
  }

  const SlotTree& slots_;
  const MapOptions& options_;
  Levels levels_;
  const Traffic& traffic_;
  int minor_ = 0;  // how many of the innermost levels are minor
  Random random_{0, options_.seed};
};

Arrangement best_arrangement(const Traffic& traffic, const SlotTree& slots,
                             const MapOptions& options, const Load& before) {
  if (traffic.pairs() == 0) return slots.slot_at();
  if (traffic.ranks() <= most_ranks_to_exhaust) {
    std::vector<int> scratch(traffic.ranks(), -1);
    const Traffic by_position = traffic.among(slots.slot_at(), scratch);
    const Arrangement rank_at = cheapest_of_all(
        by_position, DistanceTable(slots, identity(slots.size())), [&](const Arrangement& tried) {
          return options.minimize_total ||
                 load_of(by_position, slots, tried).worst_node_bytes <= before.worst_node_bytes;
        });
    return translated(rank_at, slots.slot_at());
  }
  // The search adds costs in 64 bits, so it counts huge traffic in larger units.
  const Cost dearest =
      Cost{traffic.total_bytes()} * std::max<std::int64_t>(1, slots.distances().back());
  const auto unit = static_cast<std::int64_t>(dearest >> 60) + 1;
  if (unit == 1) return Mapper(traffic, slots, options).best();
  return Mapper(traffic.reduced(1, unit), slots, options).best();
}

}  // namespace

Order map_ranks(const Traffic& traffic, const SlotTree& slots, const MapOptions& options) {
  if (traffic.ranks() != slots.size()) {
    refuse("the traffic has {} and there {} {}; each rank needs exactly one",
           counted(traffic.ranks(), "rank"), slots.size() == 1 ? "is" : "are",
           counted(slots.size(), "slot"));
  }
  const Load before = load_of(traffic, slots, slots.slot_at());
  const Arrangement rank_at = best_arrangement(traffic, slots, options, before);
  const Load after = load_of(traffic, slots, rank_at);
  if (after.cost >= before.cost ||
      (!options.minimize_total && after.worst_node_bytes > before.worst_node_bytes)) {
    return {identity(slots.size()), before, before};
  }
  return {translated(inverse(rank_at), slots.slot_at()), before, after};
}

}  // namespace rankfit::order
