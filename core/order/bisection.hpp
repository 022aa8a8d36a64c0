#pragma once

#include "core/order/cut_refiner.hpp"
#include "core/order/random.hpp"

namespace rankfit::order {

/// Multilevel bisection into exact sizes.
class Bisector {
 public:
  explicit Bisector(Random& random) : random_(random) {}

  /// The best of `tries` cuts that have `size` vertices on side 0. With `from_given`, the cut
  /// between the first `size` vertices and the rest is refined too, and wins ties.
  Cut bisect(const Traffic& graph, int size, int tries, bool from_given);

 private:
  Cut cut_through_coarser(const Traffic& graph, std::span<const int> weights, int size);
  Cut cut_by_growing(const Traffic& graph, std::span<const int> weights, Balance balance);
  std::vector<int> pair_up(const Traffic& graph, std::span<const int> weights,
                           std::vector<int>& pair_weights);

  Random& random_;
  CutRefiner refiner_;
  int heaviest_allowed_ = 0;
  int seeds_ = 1;
  bool in_sequence_ = false;
};

}  // namespace rankfit::order
