#pragma once

#include <vector>

#include "core/order/slots.hpp"

namespace rankfit::benchmarks {

/// The position that Scotch's default strategy gives each rank on a tree with even levels. It may
/// give several ranks the same one.
std::vector<int> scotch_positions(const order::Traffic& traffic, const order::SlotTree& tree);

}  // namespace rankfit::benchmarks
