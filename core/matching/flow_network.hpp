#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/matching/graph.hpp"

namespace rankfit {

/// A flow out of vertex 0 that grows only along shortest paths, and so is always the cheapest way
/// to deliver what it delivers. Each push uses many shortest paths at once.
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

  /// The arcs out of one vertex lie together, after all that lead to it, and none has capacity 0.
  FlowNetwork(int vertices, std::vector<Arc> arcs);

  /// The cost of delivering one more unit to `vertex`, or `unreachable`.
  [[nodiscard]] std::int64_t distance(int vertex);

  /// Delivers up to `limit` along shortest paths, and returns the amount: 0 only if none can be.
  int push(std::span<Demand> demands, int limit);

  struct Checkpoint {
    std::vector<std::pair<int, int>> flows;  ///< of the arcs that carry any
    std::vector<std::int64_t> distances;
  };
  [[nodiscard]] Checkpoint checkpoint();
  void restore(const Checkpoint& checkpoint);

  [[nodiscard]] const std::vector<Arc>& arcs() const { return arcs_; }

 private:
  struct Outlets {
    int first_arc = 0;
    int end_arc = 0;
    int next_arc = 0;  ///< while pouring: those before it are blocked
    int wanted = 0;    ///< while pouring: by the vertex itself
  };

  void update_distances();
  /// Greedily, without taking back any flow.
  int pour(int vertex, int amount);
  /// By a maximum flow over all shortest paths.
  int reroute(std::span<Demand> demands, int limit);

  std::vector<Arc> arcs_;
  std::vector<std::int64_t> distance_;
  std::vector<Outlets> outlets_;
  bool has_flow_ = false;
  bool distances_are_stale_ = false;
};

}  // namespace rankfit
