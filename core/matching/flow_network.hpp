#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rankfit {

/// A directed network whose arcs have capacities and costs. No cost may be negative.
class FlowNetwork {
 public:
  static constexpr int source = 0;
  static constexpr int sink = 1;

  struct Arc {
    int from = 0;
    int to = 0;
    int capacity = 0;
    int flow = 0;
    std::int64_t cost = 0;
  };

  /// Adds vertices with consecutive numbers, and returns the first.
  int add_vertices(int count);
  void add_arc(int from, int to, int capacity, std::int64_t cost = 0) {
    if (capacity > 0) arcs_.emplace_back() = {from, to, capacity, 0, cost};
  }
  void reserve(std::size_t arcs) { arcs_.reserve(arcs); }

  /// Sends as much as can be from the source to the sink, at the least cost. It is a series of
  /// maximum flows: the first uses only the arcs that cost nothing, and each later one uses the
  /// cheapest paths that are left. docs/architecture.md shows why the result is optimal.
  void solve();

  /// After solve(): whether the source could still send more to each vertex.
  [[nodiscard]] std::vector<bool> reachable() const;

  [[nodiscard]] std::span<const Arc> arcs() const { return arcs_; }

 private:
  [[nodiscard]] std::int64_t reduced_cost(const Arc& arc) const {
    return potential_[arc.from] + arc.cost - potential_[arc.to];
  }
  [[nodiscard]] std::vector<std::int64_t> distances() const;
  void fill_cheapest_paths();

  int vertices_ = 2;
  std::vector<Arc> arcs_;
  /// They make the reduced cost zero on the cheapest paths, and negative on no arc with room.
  std::vector<std::int64_t> potential_;
};

}  // namespace rankfit
