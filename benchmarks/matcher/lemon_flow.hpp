#pragma once

#include <utility>
#include <vector>

namespace rankfit::benchmarks {

/// The flow on each arc, by LEMON's network simplex. Arcs are in the order of their first vertex.
std::vector<int> lemon_flow(const std::vector<int>& supplies,
                            const std::vector<std::pair<int, int>>& arcs,
                            const std::vector<long long>& costs);

}  // namespace rankfit::benchmarks
