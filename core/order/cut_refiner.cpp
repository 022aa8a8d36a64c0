#include "core/order/cut_refiner.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace rankfit::order {

void CutRefiner::refine(const Traffic& graph, std::span<const int> weights, Balance balance,
                        Cut& cut) {
  const int size = graph.ranks();
  graph_ = &graph;
  weights_ = weights;
  tolerance_ = balance.tolerance;
  slack_ = balance.tolerance + size / 256;
  surplus_ = -balance.target;
  gain_.resize(size);
  degree_.resize(size);
  moved_.assign(size, 0);
  cut.bytes = 0;
  for (int vertex = 0; vertex < size; ++vertex) {
    std::int64_t all = 0;
    std::int64_t across = 0;
    for (const Edge& edge : graph.edges(vertex)) {
      all += edge.bytes;
      across += edge.bytes * (cut.side[edge.peer] ^ cut.side[vertex]);
    }
    degree_[vertex] = all;
    gain_[vertex] = 2 * across - all;
    if (cut.side[vertex] != 0) continue;
    cut.bytes += across;
    surplus_ += weights[vertex];
  }
  constexpr int most_passes = 8;
  for (int pass = 0; pass < most_passes && improve(cut);) ++pass;
}

template <bool Queue>
void CutRefiner::move(int vertex, Cut& cut) {
  const int to = cut.side[vertex] ^= 1;
  surplus_ += to == 0 ? weights_[vertex] : -weights_[vertex];
  cut.bytes -= gain_[vertex];
  gain_[vertex] = -gain_[vertex];
  for (const Edge& edge : graph_->edges(vertex)) {
    const int side = cut.side[edge.peer];
    gain_[edge.peer] += side == to ? -2 * edge.bytes : 2 * edge.bytes;
    if (Queue && moved_[edge.peer] == 0) heaps_[side].set(edge.peer, gain_[edge.peer]);
  }
}

/// The side whose best vertex moves next, or -1 if none can.
int CutRefiner::side_to_leave(const Cut& cut) {
  const int heavy = surplus_ > 0 ? 0 : 1;
  if (std::abs(surplus_) <= slack_ && !heaps_[1 - heavy].empty() &&
      (heaps_[heavy].empty() || heaps_[1 - heavy].top_gain() > heaps_[heavy].top_gain())) {
    return 1 - heavy;
  }
  if (heaps_[heavy].empty()) {
    // The graph is not connected, so vertices away from the cut have to move.
    for (int vertex = graph_->ranks() - 1; vertex >= 0; --vertex) {
      if (cut.side[vertex] == heavy && moved_[vertex] == 0)
        heaps_[heavy].set(vertex, gain_[vertex]);
    }
  }
  return heaps_[heavy].empty() ? -1 : heavy;
}

/// One pass: moves each vertex at most once, and goes back to the best cut on the way.
bool CutRefiner::improve(Cut& cut) {
  const int size = graph_->ranks();
  for (GainHeap& heap : heaps_) heap.reset(size);
  int boundary = 0;
  for (int vertex = 0; vertex < size; ++vertex) {
    if (gain_[vertex] == -degree_[vertex] && degree_[vertex] > 0) continue;
    heaps_[cut.side[vertex]].set(vertex, gain_[vertex]);
    ++boundary;
  }
  const auto score = [&] {
    return std::pair(std::max(0, std::abs(surplus_) - tolerance_), cut.bytes);
  };
  // Moving a whole straight stretch of the cut gains nothing until its last vertex.
  const std::size_t patience = std::clamp(boundary / 2, 6, 300);
  auto best = score();
  std::size_t best_moves = 0;
  moves_.clear();
  while (best.first > 0 || moves_.size() - best_moves < patience) {
    const int side = side_to_leave(cut);
    if (side < 0) break;
    const int vertex = heaps_[side].pop();
    moved_[vertex] = 1;
    moves_.push_back(vertex);
    move<true>(vertex, cut);
    if (score() < best) {
      best = score();
      best_moves = moves_.size();
    }
  }
  for (const int vertex : moves_) moved_[vertex] = 0;
  for (; moves_.size() > best_moves; moves_.pop_back()) move<false>(moves_.back(), cut);
  return best_moves > 0;
}

}  // namespace rankfit::order
