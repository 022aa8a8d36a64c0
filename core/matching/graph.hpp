#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rankfit {

/// The two Boost.Graph algorithms that the matcher stands on, behind plain types so that Boost's
/// headers are compiled once.
struct Edge {
  int from = 0;
  int to = 0;
  std::int64_t value = 0;  ///< a capacity or a length
};

/// A maximum flow, as the flow along each edge.
std::vector<int> max_flow(int vertices, std::span<const Edge> capacities, int source, int sink);

inline constexpr std::int64_t unreachable = INT64_MAX;

/// Each vertex's distance from `source`, or `unreachable`. No length may be negative.
std::vector<std::int64_t> shortest_distances(int vertices, std::span<const Edge> lengths,
                                             int source);

}  // namespace rankfit
