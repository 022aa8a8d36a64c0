#include <array>
#include <span>

#include "base/lines.hpp"
#include "formats/traffic/traffic_file.hpp"

namespace rankfit::order {
namespace {

using Cells = std::vector<std::string_view>;

bool is_number(std::string_view cell) { return parse_decimal(cell).has_value(); }

/// A spreadsheet's errors start with # too, and must not make their row vanish.
bool is_comment(std::string_view line) {
  constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

/// Semicolons and tabs come first, as files with those may have commas inside their cells. Titles
/// may hold anything, so the line with most digits decides.
char separator_of(std::string_view text) {
  std::string_view sample;
  std::ptrdiff_t most_digits = -1;
  for_each_line(text, [&](std::string_view line) {
    std::ptrdiff_t digits = 0;
    for (const char letter : line) {
      if (letter >= '0' && letter <= '9') ++digits;
      if (letter >= 'A' || letter == '#') digits -= 2;
    }
    if (!sample.empty() && digits <= most_digits) return;
    sample = trim(line);
    most_digits = digits;
  });
  for (const char separator : {';', '\t', ',', '|'}) {
    const std::size_t at = sample.find(separator);
    if (at == sample.npos) continue;
    const bool pads_a_comma = separator == '\t' && at > 0 && sample[at - 1] == ',';
    if (!pads_a_comma) return separator;
  }
  return ' ';
}

void split_cells(std::string_view line, char separator, Cells& cells) {
  if (separator == ' ') return split_words(line, cells);
  cells.clear();
  bool quoted = false;
  for (std::size_t first = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    std::string_view cell = trim(line.substr(first, at - first));
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"'))
      cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    first = at + 1;
  }
}

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

/// Whether the cells are 0, 1, 2... or 1, 2, 3..., as a matrix's headings are.
bool count_upwards(std::span<const std::string_view> cells) {
  const double base = cells.size() < 2 ? -1 : parse_decimal(cells.front()).value_or(-1);
  if (base != 0 && base != 1) return false;
  for (double expected = base; const std::string_view cell : cells) {
    if (parse_decimal(cell) != expected++) return false;
  }
  return true;
}

bool is_among(std::string_view heading, std::initializer_list<std::string_view> names) {
  std::string words = to_lower(heading);
  std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(split(words, ' '), [&](std::string_view word) {
    return std::ranges::find(names, word) != names.end();
  });
}

/// The file's rows of numbers, and the last row of headings above them.
class CsvTable {
 public:
  explicit CsvTable(std::string_view text) : text_(text), separator_(separator_of(text)) {
    for_each_filled_row([&](const Cells& cells) {
      const std::size_t width = filled_width(cells);
      if (rows_ == 0 && is_heading(cells, width)) {
        ++rows_above_;
        headings_.assign(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(width));
        return;
      }
      if (rows_ == 0) starts_by_counting_ = count_upwards(std::span(cells).first(width));
      if (rows_ < cells.size() && parse_decimal(cells[rows_]).value_or(0) != 0)
        has_diagonal_ = true;
      ++rows_;
      width_ = std::max(width_, width);
    });
    if (rows_ == 0) refuse("the file has no rows of numbers");
  }

  [[nodiscard]] Traffic traffic(std::optional<int> ranks) const {
    if (const auto columns = named_columns()) return as_list(*columns, ranks);
    const bool has_numbered_headings =
        !headings_.empty() && count_upwards(std::span(headings_).subspan(1));
    if (has_numbered_headings && rows_ + 1 == headings_.size()) return as_matrix(0, 1);
    if (width_ == 3 && (rows_ != 3 || is_short_list(ranks))) return as_list({0, 1, 2}, ranks);
    if (width_ == rows_) return as_matrix(0, 0);
    if (width_ == rows_ + 1) return as_matrix(0, 1);
    if (width_ + 1 == rows_ && starts_by_counting_) return as_matrix(1, 0);
    refuse("{} of {} are neither a square matrix nor a list with the columns from, to and bytes",
           counted(rows_, "row"), counted(width_, "column"));
  }

 private:
  using Columns = std::array<std::size_t, 3>;  // from, to, bytes

  template <class Visit>
  void for_each_filled_row(Visit visit) const {
    Cells cells;
    for_each_line(text_, [&](std::string_view line) {
      if (is_comment(trim(line))) return;
      split_cells(line, separator_, cells);
      if (filled_width(cells) > 0) visit(cells);
    });
  }

  /// Visits the rows of numbers after the first `skipped`, which must have `width` cells.
  template <class Visit>
  void for_each_row(std::size_t skipped, std::size_t width, Visit visit) const {
    skipped += rows_above_;
    for_each_filled_row([&, row = std::size_t{0}](const Cells& cells) mutable {
      if (row++ < skipped) return;
      if (cells.size() < width)
        refuse("the row has {}, and needs {}", counted(cells.size(), "cell"), width);
      visit(cells);
    });
  }

  [[nodiscard]] bool is_heading(const Cells& cells, std::size_t width) const {
    if (is_number(cells.front())) return false;
    const auto rest = std::span(cells).first(width).subspan(1);
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(rest, is_number));
    const auto blanks = static_cast<std::size_t>(std::ranges::count(rest, std::string_view()));
    // Under headings, a row with a slip in it is data, to be refused with its line.
    if (numbers > 0 && headings_.size() == width) return false;
    return numbers == 0 || numbers + blanks < rest.size() || count_upwards(rest);
  }

  [[nodiscard]] std::optional<Columns> named_columns() const {
    const auto column = [&](std::initializer_list<std::string_view> names) {
      const auto named = [&](std::string_view heading) { return is_among(heading, names); };
      return static_cast<std::size_t>(std::ranges::find_if(headings_, named) - headings_.begin());
    };
    std::size_t bytes = column({"bytes"});
    if (bytes == headings_.size()) bytes = column({"volume", "size", "weight", "traffic"});
    if (bytes == headings_.size()) return std::nullopt;
    if (headings_.size() == 3 && width_ == 3)
      return Columns{(bytes + 1) % 3, (bytes + 2) % 3, bytes};
    const Columns columns{column({"from", "src", "source", "sender"}),
                          column({"to", "dst", "dest", "destination", "target", "receiver"}),
                          bytes};
    if (std::ranges::max(columns) == headings_.size() || columns[0] == columns[1] ||
        columns[0] == bytes || columns[1] == bytes) {
      return std::nullopt;
    }
    return columns;
  }

  /// Three rows of three numbers could be either kind of table.
  [[nodiscard]] bool is_short_list(std::optional<int> ranks) const {
    if (ranks && *ranks != 3) return true;
    if (!has_diagonal_) return false;
    refuse(
        "three rows of three numbers could be a list or a matrix; put the headings from, to and "
        "bytes above a list, or zeros on a matrix's diagonal");
  }

  [[nodiscard]] Traffic as_list(Columns columns, std::optional<int> ranks) const {
    FlowList flows(ranks);
    const std::size_t widest = std::max<std::size_t>(3, headings_.size());
    for_each_row(0, std::ranges::max(columns) + 1, [&](const Cells& cells) {
      if (filled_width(cells) > widest) {
        refuse("the row has more than {} cells; write numbers without thousands separators",
               widest);
      }
      const int from = flows.rank(cells[columns[0]]);
      flows.add(from, flows.rank(cells[columns[1]]), cells[columns[2]]);
    });
    return flows.traffic();
  }

  [[nodiscard]] Traffic as_matrix(std::size_t heading_rows, std::size_t label_columns) const {
    const int size = static_cast<int>(rows_ - heading_rows);
    FlowList flows(size);
    int from = 0;
    double first_label = 0;
    for_each_row(heading_rows, size + label_columns, [&](const Cells& cells) {
      if (filled_width(cells) > size + label_columns)
        refuse("the row is longer than the matrix's {}", counted(size, "column"));
      if (label_columns > 0 && (cells[0].empty() || is_number(cells[0]))) {
        if (from == 0 && parse_decimal(cells[0]) == 1) first_label = 1;
        if (parse_decimal(cells[0]) != first_label + from) {
          refuse("the matrix has a column more than it has rows, but {} is not the label of row {}",
                 in_quotes(cells[0]), from);
        }
      }
      for (int to = 0; to < size; ++to) {
        if (!cells[label_columns + to].empty()) flows.add(from, to, cells[label_columns + to]);
      }
      ++from;
    });
    return flows.traffic();
  }

  std::string_view text_;
  char separator_;
  Cells headings_;
  std::size_t rows_above_ = 0;
  std::size_t rows_ = 0;
  std::size_t width_ = 0;
  bool starts_by_counting_ = false;
  bool has_diagonal_ = false;
};

}  // namespace

Traffic parse_traffic_csv(std::string_view text, std::optional<int> ranks) {
  return CsvTable(text).traffic(ranks);
}

}  // namespace rankfit::order
