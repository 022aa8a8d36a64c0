#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/order/traffic.hpp"

// The search numbers the slots so that each subtree's are consecutive, and calls those numbers
// positions. An arrangement lists the rank at each position.

namespace rankfit::order {

using Arrangement = std::vector<int>;

/// Consecutive positions.
struct Range {
  int first = 0;
  int size = 0;

  [[nodiscard]] int end() const { return first + size; }
  [[nodiscard]] bool contains(int position) const {
    return static_cast<unsigned>(position - first) < static_cast<unsigned>(size);
  }
  /// How far into the range a position is, or -1 for one outside.
  [[nodiscard]] int index_of(int position) const {
    return contains(position) ? position - first : -1;
  }
  template <class Items>
  [[nodiscard]] auto of(Items& items) const {
    return std::span(items).subspan(first, size);
  }
};

/// One level of the tree of slots, such as the nodes or the leaf switches.
struct Level {
  std::vector<Range> groups;
  std::vector<int> group_of;  ///< by position
  std::int64_t step = 0;      ///< what a byte costs more for leaving its group

  void add_group(int size);
  [[nodiscard]] int count() const { return static_cast<int>(groups.size()); }
  [[nodiscard]] Range around(int position) const { return groups[group_of[position]]; }
  /// The groups that make up `range`.
  [[nodiscard]] std::span<const Range> within(Range range) const;
  /// Whether all groups have one size.
  [[nodiscard]] bool is_even() const;
};

/// From the innermost outwards. Each group of a level is made of groups of the level before.
using Levels = std::span<const Level>;

std::vector<int> identity(int size);
std::vector<int> inverse(std::span<const int> permutation);
/// `table[item]` for each item.
std::vector<int> translated(std::vector<int> items, std::span<const int> table);

/// The group of each rank.
std::vector<int> groups_of_ranks(const Level& level, const Arrangement& rank_at);

/// `rank_at`, where group g of an even level has the ranks that group `group_at[g]` had.
Arrangement with_groups_moved(const Level& level, const Arrangement& rank_at,
                              const Arrangement& group_at);

/// The sum over `levels` of their step times the bytes between their groups.
std::int64_t cost_of(const Traffic& traffic, Levels levels, const Arrangement& rank_at);

/// The bytes in and out of each group.
std::vector<std::int64_t> bytes_leaving(const Traffic& traffic, const Level& level,
                                        const Arrangement& rank_at);

}  // namespace rankfit::order
