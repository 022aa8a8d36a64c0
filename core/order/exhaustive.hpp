#pragma once

#include <functional>

#include "core/order/load.hpp"

namespace rankfit::order {

/// Up to this many ranks, trying every arrangement takes a fraction of a second at worst.
inline constexpr int most_ranks_to_exhaust = 10;

/// The cheapest arrangement that `is_allowed`, by branch and bound, of the ranks of `traffic` on
/// the positions from `first` on. The identity must be allowed, and wins ties.
Arrangement cheapest_of_all(const Traffic& traffic, const SlotTree& slots, int first,
                            const std::function<bool(const Arrangement&)>& is_allowed = {});

}  // namespace rankfit::order
