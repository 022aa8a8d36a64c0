#pragma once

#include <optional>

#include "core/node/coupled/homes.hpp"

namespace rankfit {

/// Divides `ranks` of each kind between the homes, with the most local ranks and then the fewest
/// remote ones. This is bin packing, so it may give up; it does not for up to three kinds and 512
/// ranks. Its effort is counted in steps, so every run gets the same answer.
std::optional<HomeCounts> best_homes(const Homes& homes, std::span<const int> ranks);

}  // namespace rankfit
