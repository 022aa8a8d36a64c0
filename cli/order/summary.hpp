#pragma once

#include <string>

#include "core/order/mapper.hpp"

namespace rankfit::cli {

/// The load before and after as a table, and what to do with it.
std::string render_order_summary(const order::SlotTree& tree, const order::Order& result);

/// The same in one sentence.
std::string order_verdict(const order::Order& result);

}  // namespace rankfit::cli
