#pragma once

#include <functional>
#include <vector>

#include "base/parallel.hpp"
#include "core/order/load.hpp"

namespace rankfit::order {

struct MapOptions {
  bool high_effort = false;
  bool minimize_total = false;  ///< lets the busiest node's bytes rise
  /// Told how much of the work is done. With several threads, each tells of its own part.
  std::function<void(double fraction)> progress;
  ParallelFor parallel_for = in_sequence;  ///< which changes no result
  int seed = 0;
};

struct Order {
  std::vector<int> slot_of;  ///< by rank
  Load before;               ///< of the order given, in which rank r has slot r
  Load after;
};

/// Gives each rank a slot of its own. The order is the same on every run, and is the one given
/// unless it costs less than that. Numbers of ranks and slots that differ are an Error.
Order map_ranks(const Traffic& traffic, const SlotTree& slots, const MapOptions& options = {});

}  // namespace rankfit::order
