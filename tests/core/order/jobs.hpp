#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "formats/network/slots_file.hpp"

namespace rankfit::tests {

/// The slots with these addresses, which spaces separate.
inline order::Slots slots_at(std::string addresses) {
  std::ranges::replace(addresses, ' ', '\n');
  return order::parse_slots(addresses);
}

inline order::Slots even_slots(int ranks, int ranks_a_node, int nodes_a_switch = 1 << 20) {
  order::Slots slots;
  for (int slot = 0; slot < ranks; ++slot) {
    const int node = slot / ranks_a_node;
    slots.list.push_back({std::to_string(node / nodes_a_switch), fmt::format("n{}", node)});
  }
  return slots;
}

/// From the first slot to each of the others.
inline std::vector<int> distances_from_first(const order::Slots& slots,
                                             std::vector<std::int64_t> distances = {}) {
  const order::SlotTree tree(slots, std::move(distances));
  const std::vector<int> position_of = order::inverse(tree.slot_at());
  std::vector<int> found;
  for (int slot = 1; slot < tree.size(); ++slot)
    found.push_back(static_cast<int>(tree.distance(position_of[0], position_of[slot])));
  return found;
}

/// "0-1:5 1-2:7"
inline std::string pairs_of(const order::Traffic& traffic) {
  std::string text;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    text += fmt::format("{}{}-{}:{}", text.empty() ? "" : " ", rank, peer, bytes);
  });
  return text;
}

}  // namespace rankfit::tests
