#pragma once

#include "base/parallel.hpp"
#include "core/order/cut_refiner.hpp"
#include "core/order/random.hpp"

namespace rankfit::order {

/// Multilevel bisection into exact sizes: the best of `tries` cuts that have `size` vertices on
/// side 0. With `from_given`, the cut between the first `size` vertices and the rest is refined
/// too, and wins ties.
Cut bisect(const Traffic& graph, int size, int tries, bool from_given, Random& random,
           const ParallelFor& parallel_for = in_sequence);

}  // namespace rankfit::order
