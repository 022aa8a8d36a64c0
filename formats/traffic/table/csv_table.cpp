#include "formats/traffic/table/csv_table.hpp"

#include <array>

#include "base/lines.hpp"
#include "formats/traffic/table/headings.hpp"
#include "formats/traffic/table/labels.hpp"

namespace rankfit::order {
namespace {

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
  cells.clear();
  const bool by_blanks = separator == ' ';
  bool quoted = false;
  for (std::size_t first = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      if (line[at] == '"') quoted = !quoted;
      const bool separates = line[at] == separator || (by_blanks && line[at] == '\t');
      if (quoted || !separates) continue;
    }
    std::string_view cell = trim(line.substr(first, at - first));
    first = at + 1;
    if (by_blanks && cell.empty()) continue;
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"'))
      cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
}

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

}  // namespace

CsvTable::CsvTable(std::string_view text) : text_(text), separator_(separator_of(text)) {
  Cells cells;
  std::vector<std::string_view> comments;
  for_each_line(text, [&](std::string_view line) {
    if (is_comment(trim(line))) {
      if (lines_.empty()) comments.push_back(trim(line).substr(1));
      return;
    }
    split_cells(line, separator_, cells);
    if (filled_width(cells) > 0) lines_.push_back(line);
  });
  std::size_t first = 0;
  for (; first < rows() && is_heading(row(first), first); ++first) add_headings(row(first));
  lines_.erase(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(first));
  if (lines_.empty()) refuse("the file has no rows of numbers");
  for (const std::string_view line : lines_) {
    split_cells(line, separator_, cells);
    width_ = std::max(width_, filled_width(cells));
  }
  if (headings_.size() == 1) headings_.clear();
  for (; headings_.empty() && !comments.empty(); comments.pop_back())
    take_headings_from(comments.back());
}

bool CsvTable::is_heading(const Cells& cells, std::size_t index) const {
  if (is_number(cells.front())) return false;
  const auto rest = std::span(cells).first(filled_width(cells)).subspan(1);
  if (std::ranges::none_of(rest, is_number)) return true;
  // Under headings, a row with a slip in it is data, to be refused with its line. But pandas
  // repeats the name of the values above a matrix's columns.
  const bool has_headings = headings_.size() > rest.size() && headings_.size() <= cells.size();
  if (has_headings && headings_[1] != headings_.back()) return false;
  const bool is_last = index + 1 == rows();
  // Rows of data have their words and their numbers in the same columns.
  if (std::ranges::any_of(rest, is_text))
    return is_last || !std::ranges::equal(cells, row(index + 1), {}, is_number, is_number);
  const bool text_follows = !is_last && is_text(row(index + 1).front());
  if (text_follows && cells.front().find_first_of("0123456789") != std::string_view::npos)
    return false;
  if (has_headings ? are_distinct_ranks(rest) : could_number_ranks(rest)) return true;
  if (has_headings) return false;
  // pandas calls a column that has no name 0.
  if (rest.size() == 2 && rest[0].empty() && rest[1] == "0") return true;
  if (is_last) return false;
  // A title such as "Ranks,12" is narrower than a row.
  if (is_text(cells.front()) && cells.size() == 2 && row(index + 1).size() > 2) return true;
  return is_text(cells.front()) && !text_follows && rest.size() > 2 && are_distinct_ranks(rest);
}

void CsvTable::add_headings(Cells cells) {
  const std::size_t width = filled_width(cells);
  const bool had_title = headings_.size() < 2;
  cells.resize(std::max(width, had_title ? 0 : std::min(cells.size(), headings_.size())));
  for (std::size_t at = 0; !had_title && at < std::min(cells.size(), headings_.size()); ++at) {
    if (cells[at].empty()) cells[at] = headings_[at];
  }
  headings_ = std::move(cells);
}

/// NumPy writes the headings as a comment. Other comments are prose, which must not be taken.
void CsvTable::take_headings_from(std::string_view comment) {
  Cells cells;
  for (const char separator : {separator_, ',', ' '}) {
    split_cells(comment, separator, cells);
    if (cells.size() != width_ || width_ < 3) continue;
    if (names_both_ranks(cells) || rank_labels(std::span(cells).subspan(1))) {
      headings_ = cells;
      return;
    }
  }
}

void CsvTable::take_first_row_as_headings() {
  if (rows() == 1) refuse("the file has no rows of numbers below its headings");
  headings_ = row(0);
  headings_.resize(filled_width(headings_));
  lines_.erase(lines_.begin());
}

Cells CsvTable::row(std::size_t index) const {
  Cells cells;
  split_cells(lines_[index], separator_, cells);
  return cells;
}

Cells CsvTable::column(std::size_t index) const {
  Cells found;
  for_each_row(0, SIZE_MAX, [&](std::size_t, const Cells& cells) {
    found.push_back(index < cells.size() ? cells[index] : "");
  });
  return found;
}

Cells CsvTable::diagonal(std::size_t first_column) const {
  Cells found;
  for_each_row(0, SIZE_MAX, [&](std::size_t index, const Cells& cells) {
    if (first_column + index < cells.size()) found.push_back(cells[first_column + index]);
  });
  return found;
}

void CsvTable::split_row(std::size_t index, std::size_t least, std::size_t most,
                         Cells& cells) const {
  split_cells(lines_[index], separator_, cells);
  if (cells.size() < least)
    refuse("the row has {}, and needs {}", counted(cells.size(), "cell"), least);
  if (filled_width(cells) > most)
    refuse("the row has more than {} cells; write numbers without thousands separators", most);
}

int CsvTable::line_number(std::size_t index) const {
  const std::string_view above = text_.substr(0, lines_[index].data() - text_.data());
  int number = 1;
  for (char last = 0; const char letter : above) {
    if (letter == '\r' || (letter == '\n' && last != '\r')) ++number;
    last = letter;
  }
  return number;
}

}  // namespace rankfit::order
