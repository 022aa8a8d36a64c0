#pragma once

// What the cells of a table are, and which ranks the labels of its rows or columns name.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit::order {

using CellSpan = std::span<const std::string_view>;

bool is_number(std::string_view cell);
/// Neither a number nor empty.
bool is_text(std::string_view cell);

/// Whether the cells are bare numbers that ranks could have, each a different one.
bool are_distinct_ranks(CellSpan cells);
/// The same, with so few gaps that bytes would hardly be like that.
bool could_number_ranks(CellSpan cells);

struct RankLabels {
  std::string stem;  ///< a label without its number, in lower case
  std::vector<int> numbers;

  [[nodiscard]] int least() const;
  /// Whether the numbers are all those from 0 or 1 on, in any order.
  [[nodiscard]] bool are_complete() const;
};

/// The numbers in labels such as 3, r3 or "rank 3 (n17)". Other names, such as hosts', give
/// nothing.
std::optional<RankLabels> rank_labels(CellSpan labels);

/// Whether names such as n1g0, n10g0, n2g0 are sorted as text, against their numbers.
bool are_sorted_as_text(CellSpan names);

}  // namespace rankfit::order
