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

/// "0-1:5 1-2:7"
inline std::string pairs_of(const order::Traffic& traffic) {
  std::string text;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    text += fmt::format("{}{}-{}:{}", text.empty() ? "" : " ", rank, peer, bytes);
  });
  return text;
}

}  // namespace rankfit::tests
