#include "core/order/linked_nodes.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/order/exhaustive.hpp"

namespace rankfit::order {
namespace {

/// One node's ranks, numbered by their present positions in it.
struct LinkedNode {
  Traffic traffic;
  std::vector<std::int64_t> distances;  ///< a square matrix, row by row

  bool operator==(const LinkedNode&) const = default;
};

/// Lower than for a whole job, as there may be thousands of nodes.
constexpr int most_node_ranks_to_exhaust = 8;
/// The matrix is quadratic, so larger nodes are left to the tree's distances.
constexpr int most_linked_ranks = 1024;

std::vector<std::int64_t> distances_in(const SlotTree& slots, Range node) {
  std::vector<std::int64_t> distances;
  distances.reserve(static_cast<std::size_t>(node.size) * node.size);
  for (int one = node.first; one < node.end(); ++one) {
    for (int other = node.first; other < node.end(); ++other)
      distances.push_back(one == other ? 0 : slots.distance(one, other));
  }
  return distances;
}

/// Simulated annealing over any distances, which keeps the best arrangement that it passes.
Arrangement anneal_node(const LinkedNode& node, int swaps, Random& random) {
  const int size = node.traffic.ranks();
  Arrangement rank_at = identity(size);
  Arrangement best = rank_at;
  std::vector<int> position_of = rank_at;
  const auto rise_of_move = [&](int from, int to) {
    std::int64_t rise = 0;
    for (const Edge& edge : node.traffic.edges(rank_at[from])) {
      const int at = position_of[edge.peer];
      if (at != to)
        rise += edge.bytes * (node.distances[to * size + at] - node.distances[from * size + at]);
    }
    return rise;
  };
  double cost = 0;
  node.traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    cost += static_cast<double>(bytes * node.distances[rank * size + peer]);
  });
  const std::int64_t trials = std::int64_t{swaps} * size;
  double temperature = cost / size;
  const double cooling = std::pow(1.0 / 32, 1.0 / static_cast<double>(trials));
  std::int64_t above_best = 0;
  for (std::int64_t trial = 0; trial < trials; ++trial, temperature *= cooling) {
    const int one = random.below(size);
    const int other = random.below(size);
    const std::int64_t rise = rise_of_move(one, other) + rise_of_move(other, one);
    if (rise > 0 &&
        random.below(4096) + 1 > 4096 * std::exp(-static_cast<double>(rise) / temperature))
      continue;
    std::swap(position_of[rank_at[one]], position_of[rank_at[other]]);
    std::swap(rank_at[one], rank_at[other]);
    above_best += rise;
    if (above_best >= 0) continue;
    above_best = 0;
    best = rank_at;
  }
  return best;
}

}  // namespace

void follow_links(const Traffic& traffic, const SlotTree& slots, int swaps, Random& random,
                  Arrangement& rank_at) {
  // The nodes of a regular job pose a few problems again and again.
  constexpr std::size_t remembered = 32;
  std::deque<std::pair<LinkedNode, Arrangement>> solved;
  std::vector<int> scratch(traffic.ranks(), -1);
  for (int index = 0; index < slots.nodes().count(); ++index) {
    const Range range = slots.nodes().groups[index];
    if (!slots.has_links(index) || range.size > most_linked_ranks) continue;
    const std::vector<int> ranks(range.of(rank_at).begin(), range.of(rank_at).end());
    LinkedNode node{traffic.among(ranks, scratch), distances_in(slots, range)};
    if (node.traffic.pairs() == 0) continue;
    auto known = std::ranges::find(solved, node, &std::pair<LinkedNode, Arrangement>::first);
    if (known == solved.end()) {
      Arrangement best = range.size <= most_node_ranks_to_exhaust
                             ? cheapest_of_all(node.traffic, slots, range.first)
                             : anneal_node(node, swaps, random);
      if (solved.size() == remembered) solved.pop_back();
      solved.emplace_front(std::move(node), std::move(best));
      known = solved.begin();
    }
    for (int position = range.first; const int member : known->second)
      rank_at[position++] = ranks[member];
  }
}

}  // namespace rankfit::order
