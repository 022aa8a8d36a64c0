#include "core/order/exhaustive.hpp"

#include <algorithm>
#include <array>

namespace rankfit::order {
namespace {

class BranchAndBound {
 public:
  BranchAndBound(const Traffic& traffic, const DistanceTable& distances,
                 const std::function<bool(const Arrangement&)>& is_allowed)
      : size_(traffic.ranks()),
        is_allowed_(is_allowed),
        rank_at_(identity(size_)),
        best_(rank_at_) {
    std::int64_t least = greatest_distance;
    for (int one = 1; one < size_; ++one) {
      is_twin_[one] = distances.is_like_previous(one);
      for (int other = 0; other < one; ++other) least = std::min(least, distances(one, other));
    }
    // Every order pays the least distance, and the bound is tighter without it.
    for (int one = 1; one < size_; ++one) {
      for (int other = 0; other < one; ++other)
        distance_[one][other] = distances(one, other) - least;
    }
    traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
      bytes_[rank][peer] = bytes_[peer][rank] = bytes;
      best_cost_ += Cost{bytes} * distance_[std::max(rank, peer)][std::min(rank, peer)];
    });
  }

  Arrangement best() {
    fill(0, 0);
    return best_;
  }

 private:
  using Table = std::array<std::array<std::int64_t, most_ranks_to_exhaust>, most_ranks_to_exhaust>;

  void fill(int position, Cost cost) {
    if (cost >= best_cost_) return;
    if (position == size_ && (!is_allowed_ || is_allowed_(rank_at_))) {
      best_cost_ = cost;
      best_ = rank_at_;
    }
    for (int from = position; from < size_; ++from) {
      if (is_twin_[position] && rank_at_[from] < rank_at_[position - 1]) continue;
      std::swap(rank_at_[position], rank_at_[from]);
      Cost more = 0;
      for (int earlier = 0; earlier < position; ++earlier)
        more += Cost{bytes_[rank_at_[position]][rank_at_[earlier]]} * distance_[position][earlier];
      fill(position + 1, cost + more);
      std::swap(rank_at_[position], rank_at_[from]);
    }
  }

  int size_;
  const std::function<bool(const Arrangement&)>& is_allowed_;
  Table distance_{};  // below the diagonal
  // Twins could swap ranks and change nothing, so they take theirs in ascending order only.
  std::array<bool, most_ranks_to_exhaust> is_twin_{};
  Table bytes_{};
  Arrangement rank_at_;
  Arrangement best_;
  Cost best_cost_ = 0;
};

}  // namespace

DistanceTable::DistanceTable(const SlotTree& slots, std::span<const int> positions)
    : size_(static_cast<int>(positions.size())) {
  cells_.reserve(positions.size() * positions.size());
  for (int node = -1; const int one : positions) {
    starts_node_.push_back(slots.nodes().group_of[one] != node);
    node = slots.nodes().group_of[one];
    for (const int other : positions)
      cells_.push_back(one == other ? 0 : slots.distance(one, other));
  }
}

bool DistanceTable::is_like_previous(int position) const {
  for (int other = 0; other < size_ && !starts_node_[position]; ++other) {
    if (other == position || other == position - 1) continue;
    if ((*this)(position, other) != (*this)(position - 1, other)) return false;
  }
  return !starts_node_[position];
}

Cost DistanceTable::cost(const Traffic& traffic, const Arrangement& rank_at) const {
  const std::vector<int> position_of = inverse(rank_at);
  Cost sum = 0;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    sum += Cost{bytes} * (*this)(position_of[rank], position_of[peer]);
  });
  return sum;
}

Arrangement cheapest_of_all(const Traffic& traffic, const DistanceTable& distances,
                            const std::function<bool(const Arrangement&)>& is_allowed) {
  return BranchAndBound(traffic, distances, is_allowed).best();
}

}  // namespace rankfit::order
