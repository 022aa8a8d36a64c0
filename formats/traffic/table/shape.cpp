// Whether a table is a list or a matrix, and where its numbers start. A shape is taken only if it
// is the one reading that the table has.

#include <algorithm>

#include "base/text.hpp"
#include "formats/traffic/table/headings.hpp"
#include "formats/traffic/table/readers.hpp"

namespace rankfit::order {
namespace {

bool are_all_zero(const Cells& cells) {
  return std::ranges::all_of(cells, [](auto cell) { return parse_decimal(cell).value_or(0) == 0; });
}

CellSpan after_first(CellSpan cells) {
  return cells.subspan(std::min<std::size_t>(1, cells.size()));
}

std::optional<RankLabels> labels_besides_totals(CellSpan cells) {
  Cells labels;
  std::ranges::remove_copy_if(cells, std::back_inserter(labels), names_summary);
  return labels.size() < 2 ? std::nullopt : rank_labels(labels);
}

class ShapeFinder {
  using enum LayoutWord;

 public:
  ShapeFinder(const CsvTable& table, Layout given, std::optional<int> job_size)
      : table_(table),
        headings_(table.headings()),
        given_(given),
        job_size_(job_size),
        rows_(table.rows()),
        width_(table.width()),
        first_row_(table.row(0)) {
    first_row_.resize(width_);
  }

  [[nodiscard]] Layout shape() const {
    if (const std::optional<Layout> found = by_headings()) return *found;
    // Spaces cannot show an empty corner.
    const bool lacks_corner = headings_.empty() && width_ > 3 &&
                              could_number_ranks(table_.row(0)) &&
                              table_.row(0).size() + 1 == width_;
    if (lacks_corner) return {matrix, headings, labels};
    if (has_labels()) return {matrix, labels};
    return width_ == 3 ? of_three_columns() : of_bare_numbers();
  }

  /// Whether the first column can be nothing but labels, given that the table is a matrix.
  [[nodiscard]] bool has_labels() const {
    const Cells column = table_.column(0);
    if (2 * std::ranges::count_if(column, is_text) > std::ssize(column) &&
        (width_ != 3 || rows_ == 2))
      return true;
    if (headings_.size() + 1 == width_) return rows_ + 1 == width_ && rank_labels(headings_);
    return headings_.size() >= width_ && has_corner();
  }

 private:
  [[nodiscard]] bool has_corner() const {
    return labels_besides_totals(after_first(headings_)) && !labels_besides_totals(headings_);
  }

  [[nodiscard]] std::optional<Layout> by_headings() const {
    const bool could_be_list = width_ == 3 && headings_.size() == 3 && is_text(headings_[2]) &&
                               (rows_ != 2 || names_bytes(headings_[0]));
    if (headings_.size() >= width_ && has_corner() && !could_be_list) {
      // pandas numbers the rows and the columns of any table that has no names for them.
      const std::size_t columns = headings_.size() - 1;
      const bool is_narrow = rows_ > 2 * columns || (columns <= 4 && rows_ != columns);
      const auto names = rank_labels(after_first(headings_));
      if (columns > 2 && is_narrow && names && names->are_complete()) {
        refuse_readings(rows_and_columns() + " have numbers for names", given_,
                        {{list, labels}, {matrix, labels}});
      }
      return Layout{matrix, labels};
    }
    if (headings_.size() < std::max<std::size_t>(3, width_ - 1) || labels_besides_totals(headings_))
      return std::nullopt;
    const bool is_square = rows_ == width_ || rows_ + 1 == width_;
    const bool has_bytes = std::ranges::any_of(headings_, names_bytes);
    const bool has_ranks = names_both_ranks(headings_);
    // Above a square of numbers, a title may happen to have a word for each column.
    const bool is_list = width_ == 3 || !is_square
                             ? (has_bytes && headings_.size() >= width_) || has_ranks
                             : has_bytes && has_ranks;
    if (is_list) return Layout{list};
    return std::nullopt;
  }

  [[nodiscard]] Layout of_three_columns() const {
    const bool counts_from_0 = headings_.empty() && rows_ > 1 && are_distinct_ranks(first_row_) &&
                               rank_labels(first_row_)->numbers == std::vector{0, 1, 2};
    if (rows_ == 3 && job_size_.value_or(3) == 3) {
      if (are_all_zero(table_.diagonal(0))) return {matrix};
      refuse_readings("three rows of three numbers could be a list or a matrix", given_,
                      {{list}, {matrix}});
    }
    if (counts_from_0 && rows_ == 4 && job_size_.value_or(3) == 3)
      refuse_readings("the first row is 0, 1, 2", given_,
                      {{list}, {list, headings}, {matrix, headings}});
    if (counts_from_0)
      refuse_readings("the first row is 0, 1, 2", given_, {{list}, {list, headings}});
    if (rows_ == 2 && could_number_ranks(table_.column(0)) && are_all_zero(table_.diagonal(1)))
      refuse_readings("the first column numbers the rows", given_, {{list}, {matrix, labels}});
    return {list};
  }

  [[nodiscard]] Layout of_bare_numbers() const {
    const Cells column = table_.column(0);
    const bool is_headed = headings_.size() >= width_ && labels_besides_totals(headings_);
    if (rows_ == width_ && (width_ < 3 || is_headed)) return {matrix};
    if (!is_headed && has_labels_on_both(column)) {
      if (rows_ != width_ && first_row_[0].empty()) return {matrix, headings, labels};
      refuse_readings("the first row and the first column could be ranks", given_,
                      {{matrix, headings, labels}, {matrix}});
    }
    const bool numbers_rows =
        could_number_ranks(std::span(column).first(rows_ - (names_summary(column.back()) ? 1 : 0)));
    if (width_ == 4 && numbers_rows && !is_headed &&
        (rows_ != 3 || !are_all_zero(table_.diagonal(1)))) {
      const Layout as_matrix = rows_ == 4 ? Layout{matrix} : Layout{matrix, labels};
      refuse_readings("the first column numbers the rows", given_, {{list, labels}, as_matrix});
    }
    if (rows_ == width_) {
      if (could_number_ranks(first_row_) || numbers_rows) {
        refuse_readings(fmt::format("the first {} could be ranks", numbers_rows ? "column" : "row"),
                        given_, {{matrix}, {matrix, numbers_rows ? labels : headings}});
      }
      return {matrix};
    }
    if (rows_ + 1 == width_ && numbers_rows) return {matrix, labels};
    if (rows_ == width_ + 1 && could_number_ranks(first_row_)) return {matrix, headings};
    if (is_headed || given_.has(totals)) return {matrix};
    refuse(
        "{} are neither a square matrix nor a list with the columns from, to and bytes; describe "
        "the table with --traffic-layout or --traffic-columns",
        rows_and_columns());
  }

  /// A matrix with an empty diagonal starts with an empty cell too, but has bytes beside it.
  [[nodiscard]] bool has_labels_on_both(const Cells& column) const {
    const CellSpan above = after_first(first_row_);
    const CellSpan beside = after_first(column);
    if (could_number_ranks(above) && could_number_ranks(beside)) return true;
    if (!first_row_[0].empty()) return false;
    if (beside.size() > 2 && could_number_ranks(beside)) return true;
    if (!are_distinct_ranks(above) || !are_distinct_ranks(beside)) return false;
    const Cells diagonal = table_.diagonal(0);
    return rows_ != width_ || rank_labels(above)->least() <= 1 ||
           std::ranges::any_of(diagonal, is_number);
  }

  [[nodiscard]] std::string rows_and_columns() const {
    return fmt::format("{} of {}", counted(rows_, "row"), counted(width_, "column"));
  }

  const CsvTable& table_;
  const Cells& headings_;
  Layout given_;
  std::optional<int> job_size_;
  std::size_t rows_;
  std::size_t width_;
  Cells first_row_;
};

}  // namespace

TrafficFile parse_traffic_csv(std::string_view text, const TrafficHints& hints) {
  using enum LayoutWord;
  CsvTable table(text);
  Layout layout = parse_layout(hints.layout);
  if (layout.has(matrix) && !hints.columns.empty())
    refuse("--traffic-columns is for a list, not for a matrix");
  const ShapeFinder finder(table, layout, hints.ranks);
  if (layout.has(matrix)) {
    if (!layout.has(headings) && finder.has_labels()) layout = layout | Layout{labels};
  } else if (!layout.has(list)) {
    layout = layout | (hints.columns.empty() ? finder.shape() : Layout{list});
  }
  if (layout.has(headings)) table.take_first_row_as_headings();
  return layout.has(list) ? read_pair_list(table, layout, hints)
                          : read_matrix(table, layout, hints);
}

}  // namespace rankfit::order
