#pragma once

#include "core/order/random.hpp"
#include "core/order/slots.hpp"

namespace rankfit::order {

/// Rearranges each node whose GPUs have unlike links, where the distances are not a tree's. No
/// rank leaves its node, and no node's cost rises. A node of up to 8 ranks gets its best order;
/// on a larger one each rank tries `swaps` swaps.
void follow_links(const Traffic& traffic, const SlotTree& slots, int swaps, Random& random,
                  Arrangement& rank_at);

}  // namespace rankfit::order
