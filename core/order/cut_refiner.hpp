#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/order/gain_heap.hpp"
#include "core/order/traffic.hpp"

namespace rankfit::order {

/// A graph's vertices in two sides.
struct Cut {
  std::vector<std::uint8_t> side;  ///< 0 or 1
  std::int64_t bytes = 0;          ///< between the sides
};

/// What side 0 must weigh.
struct Balance {
  int target = 0;
  int tolerance = 0;
};

/// Fiduccia and Mattheyses's refinement. It keeps its memory from one call to the next.
class CutRefiner {
 public:
  /// Brings `cut` into balance, lowers its bytes, and sets them. The tolerance must be at least
  /// half the heaviest weight, rounded down.
  void refine(const Traffic& graph, std::span<const int> weights, Balance balance, Cut& cut);

 private:
  bool improve(Cut& cut);
  int side_to_leave(const Cut& cut);
  template <bool Queue>
  void move(int vertex, Cut& cut);

  const Traffic* graph_ = nullptr;
  std::span<const int> weights_;
  int tolerance_ = 0;
  int slack_ = 0;    ///< how far from balance a pass may stray
  int surplus_ = 0;  ///< of side 0
  std::vector<std::int64_t> gain_;
  std::vector<std::int64_t> degree_;
  std::vector<std::uint8_t> moved_;
  std::vector<int> moves_;
  std::array<GainHeap, 2> heaps_;
};

}  // namespace rankfit::order
