#include "core/order/load.hpp"

#include <algorithm>

namespace rankfit::order {

Load load_of(const Traffic& traffic, const SlotTree& slots, const Arrangement& rank_at) {
  const std::vector<int> position_of = inverse(rank_at);
  Load load;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    load.cost += Cost{bytes} * slots.distance(position_of[rank], position_of[peer]);
    if (!slots.nodes().around(position_of[rank]).contains(position_of[peer]))
      load.inter_node_bytes += bytes;
  });
  load.worst_node_bytes = std::ranges::max(bytes_leaving(traffic, slots.nodes(), rank_at));
  return load;
}

}  // namespace rankfit::order
