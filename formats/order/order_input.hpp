#pragma once

// Readers of what `rankfit order` wrote. Bad text is an Error of kind input.

#include <string>
#include <string_view>
#include <vector>

namespace rankfit::order {

/// The hosts of an order of whole nodes, by node rank: one a line, or in its JSON.
std::vector<std::string> parse_node_order(std::string_view text);

/// Each rank's slot, from the JSON of an order.
std::vector<int> parse_rank_order(std::string_view text);

}  // namespace rankfit::order
