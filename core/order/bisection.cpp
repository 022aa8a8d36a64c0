#include "core/order/bisection.hpp"

#include <algorithm>

#include "core/order/levels.hpp"

namespace rankfit::order {

namespace {

/// One try at a cut, through ever coarser graphs.
class Bisector {
 public:
  /// Heavier vertices would leave the coarsest graph no choice of balanced cuts.
  Bisector(int vertices, int size, Random random)
      : random_(random),
        heaviest_allowed_(std::max(2, std::min({vertices / 6, size, vertices - size}))),
        seeds_(std::clamp(vertices / 32, 1, 6)),
        in_sequence_(random_.below(4) == 0) {}

  Cut cut_through_coarser(const Traffic& graph, std::span<const int> weights, int size);

 private:
  Cut cut_by_growing(const Traffic& graph, std::span<const int> weights, Balance balance);
  std::vector<int> pair_up(const Traffic& graph, std::span<const int> weights,
                           std::vector<int>& pair_weights);

  Random random_;
  CutRefiner refiner_;
  int heaviest_allowed_;
  int seeds_;
  bool in_sequence_;
};

Cut Bisector::cut_through_coarser(const Traffic& graph, std::span<const int> weights, int size) {
  const int heaviest = std::ranges::max(weights);
  const Balance balance{size, heaviest == 1 ? 0 : heaviest};
  constexpr int coarsest = 16;
  if (graph.ranks() <= coarsest) return cut_by_growing(graph, weights, balance);
  std::vector<int> pair_weights;
  const std::vector<int> pair_of = pair_up(graph, weights, pair_weights);
  const int pairs = static_cast<int>(pair_weights.size());
  if (pairs > graph.ranks() - graph.ranks() / 8) return cut_by_growing(graph, weights, balance);
  const Cut coarse = cut_through_coarser(graph.between(pair_of, pairs), pair_weights, size);
  Cut cut;
  cut.side.reserve(pair_of.size());
  for (const int pair : pair_of) cut.side.push_back(coarse.side[pair]);
  refiner_.refine(graph, weights, balance, cut);
  return cut;
}

/// Refinement grows side 0 from one vertex, because it begins by restoring the balance.
Cut Bisector::cut_by_growing(const Traffic& graph, std::span<const int> weights, Balance balance) {
  Cut best;
  Cut cut;
  for (int seed = 0; seed < seeds_; ++seed) {
    cut.side.assign(graph.ranks(), 1);
    cut.side[random_.below(graph.ranks())] = 0;
    refiner_.refine(graph, weights, balance, cut);
    if (seed == 0 || cut.bytes < best.bytes) std::swap(best, cut);
  }
  return best;
}

/// Greedily joins each vertex to the free neighbour with which it has most bytes for their weight.
/// Going in sequence keeps the regular blocks of a grid, and going at random finds other cuts.
std::vector<int> Bisector::pair_up(const Traffic& graph, std::span<const int> weights,
                                   std::vector<int>& pair_weights) {
  std::vector<int> turns = identity(graph.ranks());
  if (!in_sequence_) {
    // Shuffling within blocks keeps the walk in the cache.
    constexpr int block = 512;
    for (int first = 0; first < graph.ranks(); first += block)
      random_.shuffle(Range{first, std::min(block, graph.ranks() - first)}.of(turns));
  }
  std::vector<int> pair_of(graph.ranks(), -1);
  pair_weights.reserve(graph.ranks());
  int waiting = -1;  // a vertex without traffic, which can join any other such
  for (const int vertex : turns) {
    if (pair_of[vertex] >= 0) continue;
    const int room = heaviest_allowed_ - weights[vertex];
    int mate = -1;
    double best = 0;
    for (const Edge& edge : graph.edges(vertex)) {
      if (pair_of[edge.peer] >= 0 || weights[edge.peer] > room) continue;
      const double rating = static_cast<double>(edge.bytes) / weights[edge.peer];
      if (rating > best) {
        best = rating;
        mate = edge.peer;
      }
    }
    if (graph.edges(vertex).empty()) {
      if (waiting >= 0 && weights[waiting] <= room) {
        pair_weights[pair_of[vertex] = pair_of[waiting]] += weights[vertex];
        waiting = -1;
        continue;
      }
      waiting = vertex;
    }
    pair_of[vertex] = static_cast<int>(pair_weights.size());
    if (mate >= 0) pair_of[mate] = pair_of[vertex];
    pair_weights.push_back(weights[vertex] + (mate >= 0 ? weights[mate] : 0));
  }
  return pair_of;
}

}  // namespace

Cut bisect(const Traffic& graph, int size, int tries, bool from_given, Random& random,
           const ParallelFor& parallel_for) {
  const std::vector<int> ones(graph.ranks(), 1);
  const std::uint64_t seed = random.next();
  std::vector<Cut> cuts(tries + (from_given ? 1 : 0));
  parallel_for(static_cast<int>(cuts.size()), [&](int attempt) {
    Cut& cut = cuts[attempt];
    if (from_given && attempt == 0) {
      cut.side.assign(graph.ranks(), 1);
      std::fill_n(cut.side.begin(), size, 0);
      CutRefiner().refine(graph, ones, {size, 0}, cut);
    } else {
      cut = Bisector(graph.ranks(), size, {seed, attempt}).cut_through_coarser(graph, ones, size);
    }
  });
  return std::move(*std::ranges::min_element(cuts, {}, &Cut::bytes));
}

}  // namespace rankfit::order
