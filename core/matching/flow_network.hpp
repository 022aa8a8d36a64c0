#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/matching/graph.hpp"

namespace rankfit {

/// A flow out of vertex 0 that grows only along shortest paths, and so is always the cheapest way
/// to deliver what it delivers. Each push is one maximum flow over all the shortest paths at once.
class FlowNetwork {
 public:
  static constexpr int source = 0;

  struct Arc {
    int from = 0;
    int to = 0;
    int capacity = 0;
    int cost = 0;
    int flow = 0;
  };

  struct Demand {
    int vertex = 0;
    int wanted = 0;
    int received = 0;
  };

  /// Every arc must come after those that lead to its start.
  FlowNetwork(int vertices, std::vector<Arc> arcs);

  /// The cost of delivering one more unit to `vertex`, or `unreachable`.
  [[nodiscard]] std::int64_t distance(int vertex);

  /// Delivers what the shortest paths can carry, `limit` at most, and returns the amount.
  int push(std::span<Demand> demands, int limit);

  struct Checkpoint {
    std::vector<std::pair<int, int>> flows;  ///< of the arcs that carry any
    std::vector<std::int64_t> distances;
  };
  [[nodiscard]] Checkpoint checkpoint();
  void restore(const Checkpoint& checkpoint);

  [[nodiscard]] const std::vector<Arc>& arcs() const { return arcs_; }

 private:
  void update_distances();

  std::vector<Arc> arcs_;
  std::vector<std::int64_t> distance_;
  bool distances_are_stale_ = false;
};

}  // namespace rankfit
