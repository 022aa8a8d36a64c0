#pragma once

#include <functional>

#include "core/order/load.hpp"

namespace rankfit::order {

/// Up to this many ranks, trying every arrangement takes a fraction of a second at worst.
inline constexpr int most_ranks_to_exhaust = 10;

/// The distances among a few positions, which need not be those of a tree.
class DistanceTable {
 public:
  DistanceTable(const SlotTree& slots, std::span<const int> positions);

  [[nodiscard]] std::int64_t operator()(int one, int other) const {
    return cells_[one * size_ + other];
  }
  /// Whether a position is on the node of the one before it, and as far from all others.
  [[nodiscard]] bool is_like_previous(int position) const;
  [[nodiscard]] Cost cost(const Traffic& traffic, const Arrangement& rank_at) const;

  bool operator==(const DistanceTable&) const = default;

 private:
  int size_;
  std::vector<std::int64_t> cells_;
  std::vector<bool> starts_node_;
};

/// The cheapest arrangement that `is_allowed`, by branch and bound. The identity must be allowed,
/// and wins ties.
Arrangement cheapest_of_all(const Traffic& traffic, const DistanceTable& distances,
                            const std::function<bool(const Arrangement&)>& is_allowed = {});

}  // namespace rankfit::order
