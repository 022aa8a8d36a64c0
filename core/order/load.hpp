#pragma once

#include "core/order/slots.hpp"

namespace rankfit::order {

/// Bytes times distances can pass 64 bits.
using Cost = __int128;

/// What an order puts on the machine.
struct Load {
  Cost cost = 0;  ///< the sum, over pairs of ranks, of their bytes times their distance
  std::int64_t inter_node_bytes = 0;
  std::int64_t worst_node_bytes = 0;  ///< in and out of the busiest node

  bool operator==(const Load&) const = default;
};

Load load_of(const Traffic& traffic, const SlotTree& slots, const Arrangement& rank_at);

}  // namespace rankfit::order
