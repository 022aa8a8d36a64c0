#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/fail.hpp"

namespace rankfit::order {

using Cells = std::vector<std::string_view>;

/// The rows of a CSV file, below whatever can only be titles and headings. It points into the text.
class CsvTable {
 public:
  explicit CsvTable(std::string_view text);

  /// Several rows of headings are merged, column by column.
  [[nodiscard]] const Cells& headings() const { return headings_; }
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  /// Empty cells at the ends of the rows do not count.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] Cells row(std::size_t index) const;
  [[nodiscard]] Cells column(std::size_t index) const;
  [[nodiscard]] Cells diagonal(std::size_t first_column) const;

  void take_first_row_as_headings();

  /// Calls `visit(index, cells)` for each row, which must have `least` cells and fill at most
  /// `most`. An Error gets the line's number.
  template <class Visit>
  void for_each_row(std::size_t least, std::size_t most, Visit visit) const {
    Cells cells;
    for (std::size_t index = 0; index < rows(); ++index) {
      try {
        split_row(index, least, most, cells);
        visit(index, cells);
      } catch (const Error& error) {
        fail(error.kind(), "line {}: {}", line_number(index), error.what());
      }
    }
  }

 private:
  void add_headings(Cells cells);
  void take_headings_from(std::string_view comment);
  [[nodiscard]] bool is_heading(const Cells& cells, std::size_t index) const;
  void split_row(std::size_t index, std::size_t least, std::size_t most, Cells& cells) const;
  [[nodiscard]] int line_number(std::size_t index) const;

  std::string_view text_;
  char separator_;
  std::vector<std::string_view> lines_;
  Cells headings_;
  std::size_t width_ = 0;
};

}  // namespace rankfit::order
