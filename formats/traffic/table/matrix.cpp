#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "formats/traffic/table/headings.hpp"
#include "formats/traffic/table/readers.hpp"

namespace rankfit::order {
namespace {

/// The rows of a matrix, or its columns.
struct Axis {
  std::string_view noun;
  std::vector<std::size_t> places;  ///< in the table; totals are left out
  Cells labels;                     ///< one for each place, or none
  std::vector<int> ranks;

  Axis(std::string_view name, std::size_t first, std::size_t count, const Cells& all_labels)
      : noun(name) {
    for (std::size_t at = 0; at < count; ++at) {
      if (!all_labels.empty() && names_summary(all_labels[at])) continue;
      places.push_back(first + at);
      if (!all_labels.empty()) labels.push_back(all_labels[at]);
    }
  }

  [[nodiscard]] std::size_t size() const { return places.size(); }

  void drop(std::size_t at) {
    places.erase(places.begin() + static_cast<std::ptrdiff_t>(at));
    if (!labels.empty()) labels.erase(labels.begin() + static_cast<std::ptrdiff_t>(at));
  }

  void number_from(int base, const RankLabels& found) {
    for (const int number : found.numbers) {
      if (number < base) refuse("there is a {} 0, so the ranks do not count from 1", noun);
      ranks.push_back(number - base);
    }
  }

  void number_in_order() {
    ranks.resize(size());
    std::iota(ranks.begin(), ranks.end(), 0);
  }

  /// Bare numbers must be ranks; other labels may be any names.
  [[nodiscard]] std::optional<RankLabels> numbers() const {
    std::optional<RankLabels> found = rank_labels(labels);
    const auto is_bare = [](std::string_view label) { return !is_text(label); };
    if (found || 2 * std::ranges::count_if(labels, is_bare) <= std::ssize(labels)) return found;
    std::set<double> seen;
    for (const std::string_view label : labels) {
      if (!is_number(label) || !rank_labels({&label, 1}))
        refuse("the label {} of a {} is not a rank's number", in_quotes(label), noun);
      if (!seen.insert(*parse_decimal(label)).second)
        refuse("two {}s have the label {}", noun, in_quotes(label));
    }
    return found;
  }
};

class MatrixReader {
 public:
  MatrixReader(const CsvTable& table, Layout layout, const TrafficHints& hints)
      : table_(table),
        layout_(layout),
        given_(parse_layout(hints.layout)),
        job_size_(hints.ranks),
        first_column_(layout.has(LayoutWord::labels) ? 1 : 0),
        width_(std::max({table.width(), table.headings().size(), first_column_})),
        rows_("row", 0, table.rows(), first_column_ == 1 ? table.column(0) : Cells()),
        columns_("column", first_column_, width_ - first_column_, column_labels()) {}

  TrafficFile read() {
    drop_unlabelled_totals();
    if (rows_.size() == 0 || columns_.size() == 0) refuse("the matrix has no ranks");
    const std::optional<RankLabels> of_rows = rows_.numbers();
    const std::optional<RankLabels> of_columns = columns_.numbers();
    if (of_rows && of_columns) {
      number_by_labels(*of_rows, *of_columns);
    } else if (rows_.size() != columns_.size()) {
      refuse("a matrix of {} and {} is not square, and has no ranks as labels of both",
             counted(rows_.size(), "row"), counted(columns_.size(), "column"));
    } else if (of_rows || of_columns) {
      of_rows ? number_by_one(rows_, *of_rows, columns_)
              : number_by_one(columns_, *of_columns, rows_);
    } else {
      number_in_order();
    }
    FlowList flows(size());
    for_each_cell([&](std::size_t row, std::size_t column, std::string_view cell) {
      flows.add(rows_.ranks[row], columns_.ranks[column], cell);
    });
    const bool has_totals =
        rows_.size() < table_.rows() || columns_.size() < width_ - first_column_;
    return {
        flows.traffic(),
        fmt::format("a matrix{}{}{}", of_rows || of_columns ? " with ranks as labels" : "",
                    base_ == 1 ? " counted from 1" : "", has_totals ? ", without its totals" : "")};
  }

 private:
  /// R leaves out the corner. Anything shorter is a title.
  [[nodiscard]] Cells column_labels() const {
    const Cells& headings = table_.headings();
    const std::size_t count = width_ - first_column_;
    if (headings.size() < count) return {};
    return {headings.end() - static_cast<std::ptrdiff_t>(count), headings.end()};
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    std::size_t row = 0;
    table_.for_each_row(columns_.places.back() + 1, width_,
                        [&](std::size_t place, const Cells& cells) {
                          if (row == rows_.size() || rows_.places[row] != place) return;
                          for (std::size_t column = 0; column < columns_.size(); ++column) {
                            const std::string_view cell = cells[columns_.places[column]];
                            if (!cell.empty()) visit(row, column, cell);
                          }
                          ++row;
                        });
  }

  /// Whether that row and that column are the sums of the others.
  [[nodiscard]] bool are_sums(std::size_t at) const {
    const std::size_t size = rows_.size();
    std::vector<double> balance(2 * size);
    double total = 0;
    for_each_cell([&](std::size_t row, std::size_t column, std::string_view cell) {
      const double bytes = parse_decimal(cell).value_or(0);
      if (row != at) balance[row] += column == at ? -bytes : bytes;
      if (column != at) balance[size + column] += row == at ? -bytes : bytes;
      total += bytes;
    });
    constexpr double rounding = 1e-12;
    return total > 0 && std::ranges::all_of(balance, [&](double left) {
             return std::abs(left) <= total * rounding;
           });
  }

  void drop_unlabelled_totals() {
    using enum LayoutWord;
    const std::size_t rows = rows_.size();
    const std::size_t columns = columns_.size();
    const bool were_labelled = rows < table_.rows() && columns < width_ - first_column_;
    if (layout_.has(no_totals) || were_labelled || rows == 0 || columns == 0) return;
    const bool can_tell = rows == columns && rows > 3;
    const bool are_first = can_tell && are_sums(0);
    if (layout_.has(totals)) {
      if (rows >= columns) rows_.drop(are_first ? 0 : rows - 1);
      if (columns >= rows) columns_.drop(are_first ? 0 : columns - 1);
    } else if (are_first || (can_tell && are_sums(rows - 1))) {
      refuse_readings(fmt::format("the {} row and column are the sums of the others",
                                  are_first ? "first" : "last"),
                      given_, {{totals}, {no_totals}});
    }
  }

  void number_by_labels(const RankLabels& of_rows, const RankLabels& of_columns) {
    using enum LayoutWord;
    // R and spreadsheets number an axis that has no labels from 1, as in V1 or Column1.
    if (of_rows.stem != of_columns.stem && !names_sender(of_rows.stem) && of_rows.are_complete() &&
        of_columns.are_complete() && rows_.size() == columns_.size()) {
      rows_.number_from(of_rows.least(), of_rows);
      columns_.number_from(of_columns.least(), of_columns);
      return;
    }
    std::set<int> all(of_rows.numbers.begin(), of_rows.numbers.end());
    all.insert(of_columns.numbers.begin(), of_columns.numbers.end());
    const int last = *all.rbegin();
    if (layout_.has(from_1)) {
      base_ = 1;
    } else if (*all.begin() == 1 && !layout_.has(from_0) && job_size_ != last + 1) {
      if (last != std::ssize(all) && job_size_ != last)
        refuse_readings("the labels have gaps, and start at 1", given_, {{from_1}, {from_0}});
      base_ = 1;
    }
    rows_.number_from(base_, of_rows);
    columns_.number_from(base_, of_columns);
  }

  void number_by_one(Axis& labelled, const RankLabels& found, Axis& other) {
    using enum LayoutWord;
    if (!found.are_complete()) {
      refuse("the {}s' labels leave out some ranks, so the {}s need ranks as labels too",
             labelled.noun, other.noun);
    }
    base_ = found.least();
    labelled.number_from(base_, found);
    other.number_in_order();
    if (layout_.has(same_order)) other.ranks = labelled.ranks;
    if (other.ranks == labelled.ranks || layout_.has(rank_order)) return;
    refuse_readings(
        fmt::format(
            "the {}s are not in the order of the ranks, and the {}s have no ranks as labels",
            labelled.noun, other.noun),
        given_, {{same_order}, {rank_order}});
  }

  void number_in_order() {
    const std::set<std::string_view> names(columns_.labels.begin(), columns_.labels.end());
    for (std::size_t at = 0; at < rows_.labels.size(); ++at) {
      if (names.contains(rows_.labels[at]) && rows_.labels[at] != columns_.labels[at]) {
        refuse("the row {} stands where the column {} does; put both in the order of the ranks",
               in_quotes(rows_.labels[at]), in_quotes(columns_.labels[at]));
      }
    }
    if ((are_sorted_as_text(rows_.labels) || are_sorted_as_text(columns_.labels)) &&
        !layout_.has(LayoutWord::rank_order)) {
      refuse(
          "the labels are sorted as text, with 10 before 2, and are not ranks; label with ranks "
          "or, if this is their order, add --traffic-layout rank-order");
    }
    rows_.number_in_order();
    columns_.number_in_order();
  }

  /// A pivot table leaves out silent ranks, and so may lack the last ones.
  [[nodiscard]] int size() const {
    const int named = std::max(std::ranges::max(rows_.ranks), std::ranges::max(columns_.ranks)) + 1;
    const bool is_whole = std::ssize(rows_.ranks) == named && std::ssize(columns_.ranks) == named;
    return is_whole ? named : std::max(named, job_size_.value_or(0));
  }

  const CsvTable& table_;
  Layout layout_;
  Layout given_;
  std::optional<int> job_size_;
  std::size_t first_column_;
  std::size_t width_;
  Axis rows_;
  Axis columns_;
  int base_ = 0;
};

}  // namespace

TrafficFile read_matrix(const CsvTable& table, Layout layout, const TrafficHints& hints) {
  return MatrixReader(table, layout, hints).read();
}

}  // namespace rankfit::order
