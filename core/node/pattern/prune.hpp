#pragma once

#include <span>
#include <vector>

#include "core/node/pattern/objects.hpp"

namespace rankfit {

/// Lowers `counts`, the ranks on each of the `inner` objects, until no object of `outer` has more
/// than `limit`. Those left are spread evenly at each of the `tree`'s levels, outermost first.
void prune(std::span<const CpuSet> inner, std::span<int> counts, const ObjectIndex& outer,
           int limit, std::span<const ObjectIndex> tree);

}  // namespace rankfit
