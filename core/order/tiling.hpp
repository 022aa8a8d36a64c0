#pragma once

#include <optional>

#include "core/order/levels.hpp"

namespace rankfit::order {

/// Whether the ranks are numbered along a grid of two or more axes.
bool is_grid(const Traffic& traffic);

/// If the ranks are numbered along a grid, the arrangement that gives the groups of each level the
/// best blocks of it. Bisection seldom finds blocks so regular. Uneven levels are passed over.
std::optional<Arrangement> tile(const Traffic& traffic, Levels levels);

}  // namespace rankfit::order
