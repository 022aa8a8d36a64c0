#include "core/order/exhaustive.hpp"

#include <algorithm>
#include <array>

namespace rankfit::order {
namespace {

class BranchAndBound {
 public:
  BranchAndBound(const Traffic& traffic, const SlotTree& slots, int first,
                 const std::function<bool(const Arrangement&)>& is_allowed)
      : size_(traffic.ranks()),
        is_allowed_(is_allowed),
        rank_at_(identity(size_)),
        best_(rank_at_) {
    std::int64_t least = greatest_distance;
    for (int one = 0; one < size_; ++one) {
      for (int other = 0; other < one; ++other) {
        distance_[one][other] = distance_[other][one] = slots.distance(first + one, first + other);
        least = std::min(least, distance_[one][other]);
      }
    }
    for (int position = 1; position < size_; ++position)
      is_twin_[position] = slots.nodes().around(first + position).contains(first + position - 1) && is_like_previous(position);
    // Every order pays the least distance, and the bound is tighter without it.
    for (auto& row : distance_) {
      for (std::int64_t& distance : row) distance -= least;
    }
    traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
      bytes_[rank][peer] = bytes_[peer][rank] = bytes;
      best_cost_ += Cost{bytes} * distance_[peer][rank];
    });
  }

  Arrangement best() {
    fill(0, 0);
    return best_;
  }

 private:
  using Table = std::array<std::array<std::int64_t, most_ranks_to_exhaust>, most_ranks_to_exhaust>;

  [[nodiscard]] bool is_like_previous(int position) const {
    for (int other = 0; other < size_; ++other) {
      if (other == position || other == position - 1) continue;
      if (distance_[position][other] != distance_[position - 1][other]) return false;
    }
    return true;
  }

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
  Table distance_{};
  // Twins could swap ranks and change nothing, so they take theirs in ascending order only.
  std::array<bool, most_ranks_to_exhaust> is_twin_{};
  Table bytes_{};
  Arrangement rank_at_;
  Arrangement best_;
  Cost best_cost_ = 0;
};

}  // namespace

Arrangement cheapest_of_all(const Traffic& traffic, const SlotTree& slots, int first,
                            const std::function<bool(const Arrangement&)>& is_allowed) {
  return BranchAndBound(traffic, slots, first, is_allowed).best();
}

}  // namespace rankfit::order
