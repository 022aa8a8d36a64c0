#pragma once

// The two Boost.Graph algorithms that compute every matching, behind plain types so that Boost's
// headers are compiled once.

#include <cstdint>
#include <span>
#include <vector>

namespace rankfit {

struct FlowEdge {
  int from = 0;
  int to = 0;
  int capacity = 0;
  int reverse_capacity = 0;
};

/// A maximum flow, as the flow along each edge. Flow from `to` to `from` is negative.
std::vector<int> max_flow(int vertices, std::span<const FlowEdge> edges, int source, int sink);

struct PathEdge {
  int from = 0;
  int to = 0;
  std::int64_t length = 0;
};

inline constexpr std::int64_t unreachable = INT64_MAX;

/// Each vertex's distance from `source`, or `unreachable`. No length may be negative.
std::vector<std::int64_t> shortest_distances(int vertices, std::span<const PathEdge> edges,
                                             int source);

}  // namespace rankfit
