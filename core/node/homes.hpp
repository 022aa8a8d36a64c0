#pragma once

#include <optional>

#include "core/matching/matcher.hpp"
#include "core/node/regions.hpp"

namespace rankfit {

/// Decides how many ranks of each claim (Share::device) live in each region (Share::group): claims
/// evenly, as many local as can be, as few remote, and then with the smallest share of units as
/// large as can be. With `share`, regions first take the ranks that they have so many units for,
/// and the rest start from what is left. Nothing if the ranks do not fit even with one unit each.
std::optional<std::vector<Share>> choose_homes(const Topology& topology, const NodeGpus& node,
                                               std::span<const Region> regions,
                                               std::span<const Claim> claims, int ranks,
                                               std::optional<int> share);

}  // namespace rankfit
