#include "core/order/linked_nodes.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "core/order/division.hpp"
#include "core/order/exhaustive.hpp"
#include "core/order/swaps.hpp"

namespace rankfit::order {
namespace {

/// Lower than for a whole job, as there may be thousands of nodes.
constexpr int most_node_ranks_to_exhaust = 8;
/// The table of distances is quadratic, so larger nodes are left as the tree has them.
constexpr int most_linked_ranks = 1024;

/// Simulated annealing over any distances, which keeps the best arrangement that it passes.
Arrangement anneal_node(const Traffic& traffic, const DistanceTable& distances, Arrangement rank_at,
                        int swaps, Random& random) {
  const int size = traffic.ranks();
  Arrangement best = rank_at;
  std::vector<int> position_of = inverse(rank_at);
  const auto rise_of_move = [&](int from, int to) {
    std::int64_t rise = 0;
    for (const Edge& edge : traffic.edges(rank_at[from])) {
      const int at = position_of[edge.peer];
      if (at != to) rise += edge.bytes * (distances(to, at) - distances(from, at));
    }
    return rise;
  };
  const std::int64_t trials = std::int64_t{swaps} * size;
  double temperature = static_cast<double>(distances.cost(traffic, rank_at) + 1) / size;
  const double cooling = 1 - 3.5 / static_cast<double>(trials);  // to about a 32nd in all
  const AllowedRise allowed(1);
  std::int64_t above_best = 0;
  for (std::int64_t trial = 0; trial < trials; ++trial, temperature *= cooling) {
    const int one = random.below(size);
    const int other = random.below(size);
    const std::int64_t rise = rise_of_move(one, other) + rise_of_move(other, one);
    if (static_cast<double>(rise) > temperature * allowed.draw(random)) continue;
    std::swap(position_of[rank_at[one]], position_of[rank_at[other]]);
    std::swap(rank_at[one], rank_at[other]);
    above_best += rise;
    if (above_best >= 0) continue;
    above_best = 0;
    best = rank_at;
  }
  return best;
}

class LinkFollower {
 public:
  LinkFollower(const SlotTree& slots, int swaps, Random& random)
      : slots_(slots), swaps_(swaps), random_(random) {}

  /// `traffic` is among the ranks of `node`, numbered by their present positions in it.
  const Arrangement& arrange(Traffic traffic, Range node) {
    std::vector<int> positions(node.size);
    std::iota(positions.begin(), positions.end(), node.first);
    DistanceTable distances(slots_, positions);
    for (const Solved& known : solved_) {
      if (known.traffic == traffic && known.distances == distances) return known.rank_at;
    }
    Arrangement start = identity(node.size);
    if (node.size > most_node_ranks_to_exhaust) {
      Arrangement grouped = by_whole_gpus(traffic, node);
      if (distances.cost(traffic, grouped) < distances.cost(traffic, start))
        start = std::move(grouped);
    }
    Arrangement best = solve(traffic, distances, std::move(start));
    if (solved_.size() == 32) solved_.pop_back();
    solved_.push_front({std::move(traffic), std::move(distances), std::move(best)});
    return solved_.front().rank_at;
  }

 private:
  struct Solved {
    Traffic traffic;
    DistanceTable distances;
    Arrangement rank_at;
  };

  Arrangement solve(const Traffic& traffic, const DistanceTable& distances, Arrangement start) {
    if (traffic.ranks() <= most_node_ranks_to_exhaust) return cheapest_of_all(traffic, distances);
    return anneal_node(traffic, distances, std::move(start), swaps_, random_);
  }

  /// Where each GPU has as many ranks as the next, forms their groups and then moves those whole,
  /// which single swaps seldom achieve.
  Arrangement by_whole_gpus(const Traffic& traffic, Range node) {
    Level gpus;
    std::vector<int> firsts;
    for (int first = node.first, end = first + 1; end <= node.end(); ++end) {
      if (end < node.end() && slots_.gpu_at(end) == slots_.gpu_at(first)) continue;
      gpus.add_group(end - first);
      firsts.push_back(std::exchange(first, end));
    }
    Arrangement rank_at = identity(node.size);
    if (!gpus.is_even() || gpus.count() == node.size) return rank_at;
    divide(traffic, gpus, nullptr, {.tries = 2, .rounds = 2, .from_given = true}, random_, rank_at);
    const Traffic between = traffic.between(groups_of_ranks(gpus, rank_at), gpus.count());
    return with_groups_moved(gpus, rank_at,
                             solve(between, DistanceTable(slots_, firsts), identity(gpus.count())));
  }

  const SlotTree& slots_;
  int swaps_;
  Random& random_;
  std::deque<Solved> solved_;  // the nodes of a regular job pose a few problems again and again
};

}  // namespace

void follow_links(const Traffic& traffic, const SlotTree& slots, int swaps, Random& random,
                  Arrangement& rank_at) {
  LinkFollower follower(slots, swaps, random);
  std::vector<int> scratch(traffic.ranks(), -1);
  for (int index = 0; index < slots.nodes().count(); ++index) {
    const Range node = slots.nodes().groups[index];
    if (!slots.has_links(index) || node.size > most_linked_ranks) continue;
    const auto ranks = node.of(rank_at);
    std::ranges::copy(translated(follower.arrange(traffic.among(ranks, scratch), node), ranks),
                      ranks.begin());
  }
}

}  // namespace rankfit::order
