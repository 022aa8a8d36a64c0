#pragma once

#include <string_view>

#include "core/order/slots.hpp"

namespace rankfit::order {

/// Reads one address a line, such as "spine0.leaf3.n17/pkg1/numa2". A # starts a comment.
Slots parse_slots(std::string_view text);

}  // namespace rankfit::order
