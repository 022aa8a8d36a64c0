#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rankfit::cli {

inline constexpr std::size_t page_width = 100;

using Row = std::vector<std::string>;

/// Aligned columns under the first row's headings, within the page: a column with nothing under its
/// heading is left out, and the widest cells continue on further lines. Cells are made printable.
std::string render_table(std::vector<Row> rows);

/// Printable `text` in lines of the page's width; those after the first start with `indent`.
std::string wrap(std::string_view text, std::string_view indent = "  ");

}  // namespace rankfit::cli
