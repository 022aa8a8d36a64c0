#pragma once

// What the words in a table's headings say.

#include <array>
#include <optional>
#include <string>

#include "formats/traffic/table/labels.hpp"

namespace rankfit::order {

/// The columns of a list of pairs, counted from 0: the two ranks, then the bytes.
using ListColumns = std::array<std::size_t, 3>;

bool names_bytes(std::string_view heading);
bool names_index(std::string_view heading);
bool names_sender(std::string_view heading);
/// "All", "Grand Total" and the like.
bool names_summary(std::string_view label);
bool names_both_ranks(CellSpan headings);

/// The columns that the headings identify, or nothing if they name none of the three. It is an
/// Error if they leave a choice, or if the amounts are not bytes.
std::optional<ListColumns> named_columns(CellSpan headings);

/// The columns that --traffic-columns gives, each by its heading or its number from 1.
ListColumns chosen_columns(std::span<const std::string> choice, CellSpan headings,
                           std::size_t width);

}  // namespace rankfit::order
