#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/order/levels.hpp"

namespace rankfit::order {

inline constexpr int most_address_parts = 16;
inline constexpr std::int64_t greatest_distance = 1'000'000'000;

/// The links among the GPUs of one kind of node: MB/s one way, or 0, for each two of them.
using LinkTable = std::vector<std::vector<int>>;

/// A place for one rank.
struct Slot {
  std::string switches;  ///< from the root down, joined by dots
  std::string host;
  std::string inside;   ///< levels inside the host from the outermost, joined by slashes
  int link_table = -1;  ///< the same for all slots of a host; -1 if it has none
  int gpu = -1;         ///< a row of that table; -1 if it has no GPU

  bool operator==(const Slot&) const = default;
};

/// A job's slots in their given order, in which rank r has slot r.
struct Slots {
  std::vector<Slot> list;
  std::vector<LinkTable> link_tables;
};

/// The slots as a tree, with the distance between any two.
class SlotTree {
 public:
  /// `distances` has one number more than the longest address has parts, from the inside out. If
  /// it is empty they are 1, 3 and 10 inside a host, 100 between hosts, and 200 more for each level
  /// of switches. Distances that do not fit are an Error of kind input.
  explicit SlotTree(const Slots& slots, std::vector<std::int64_t> distances = {});

  [[nodiscard]] int size() const { return static_cast<int>(slot_at_.size()); }
  [[nodiscard]] const std::vector<std::int64_t>& distances() const { return distances_; }
  /// The slot at each position.
  [[nodiscard]] const std::vector<int>& slot_at() const { return slot_at_; }
  /// Only the levels at which one order can differ from another.
  [[nodiscard]] Levels levels() const { return levels_; }
  [[nodiscard]] const Level& nodes() const { return nodes_; }
  /// How many of levels() lie inside the nodes.
  [[nodiscard]] int levels_inside() const { return levels_inside_; }
  /// Whether links between GPUs set distances inside this node.
  [[nodiscard]] bool has_links(int node) const {
    return !table_of_node_.empty() && table_of_node_[node] >= 0;
  }
  /// For a position on a node that has_links().
  [[nodiscard]] int gpu_at(int position) const { return gpu_at_[position]; }
  /// The distance between two different positions.
  [[nodiscard]] std::int64_t distance(int one, int other) const;

 private:
  void add_levels(const std::vector<int>& parts_shared, int switch_parts);
  void add_links(const Slots& slots);

  std::vector<std::int64_t> distances_;
  std::vector<int> slot_at_;
  std::vector<Level> levels_;
  Level nodes_;
  int levels_inside_ = 0;
  std::int64_t least_distance_ = 0;

  std::int64_t between_hosts_ = 0;
  std::vector<LinkTable> link_tables_;
  std::vector<int> strongest_link_;
  std::vector<int> table_of_node_;
  std::vector<int> gpu_at_;
};

}  // namespace rankfit::order
