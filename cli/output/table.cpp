#include "cli/output/table.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace rankfit::cli {
namespace {

bool continues_letter(char byte) { return (byte & 0xc0) == 0x80; }

std::size_t letters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_letter);
}

/// Cuts off the front of `text` that fits, after a space or a comma where there is one.
std::string_view take_line(std::string_view& text, std::size_t width) {
  std::size_t end = 0;
  for (std::size_t taken = 0; end < text.size() && taken < width; ++taken) {
    ++end;
    while (end < text.size() && continues_letter(text[end])) ++end;
  }
  if (end < text.size() && text[end] != ' ') {
    const std::size_t space = text.rfind(' ', end);
    const std::size_t gap = space != text.npos ? space : text.rfind(',', end - 1);
    if (gap != text.npos) end = gap + 1;
  }
  const std::string_view line = trim(text.substr(0, end));
  text = trim(text.substr(end));
  return line;
}

/// A width of 0 marks a column that is left out.
std::vector<std::size_t> column_widths(const std::vector<Row>& rows, std::size_t page) {
  std::vector<std::size_t> widths(rows.front().size(), 0);
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if ((*row)[column].empty()) continue;
      widths[column] =
          std::max({widths[column], letters((*row)[column]), letters(rows[0][column])});
    }
  }
  constexpr std::size_t narrowest = 8;
  const std::size_t gaps = 2 * (widths.size() - std::ranges::count(widths, 0));
  for (std::size_t& width : widths) width = std::min(width, page);
  while (std::accumulate(widths.begin(), widths.end(), gaps) > page + 2) {
    std::size_t& widest = *std::ranges::max_element(widths);
    if (widest <= narrowest) break;
    --widest;
  }
  return widths;
}

}  // namespace

std::string render_table(std::vector<Row> rows) {
  if (rows.size() < 2) return {};
  for (Row& row : rows) {
    row.resize(rows.front().size());
    for (std::string& cell : row) cell = printable(cell);
  }
  const std::vector<std::size_t> widths = column_widths(rows, page_width);
  std::string text;
  for (const Row& row : rows) {
    std::vector<std::string_view> rest(row.begin(), row.end());
    for (bool more = true; more;) {
      more = false;
      std::string line;
      for (std::size_t column = 0; column < widths.size(); ++column) {
        if (widths[column] == 0) continue;
        const std::string_view piece = take_line(rest[column], widths[column]);
        line.append(piece).append(widths[column] - letters(piece) + 2, ' ');
        more = more || !rest[column].empty();
      }
      text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    }
  }
  return text;
}

std::string wrap(std::string_view text, std::string_view indent) {
  const std::string safe = printable(text);
  std::string_view rest = safe;
  std::string lines = std::string(take_line(rest, page_width)) + '\n';
  while (!rest.empty())
    lines.append(indent).append(take_line(rest, page_width - indent.size())) += '\n';
  return lines;
}

}  // namespace rankfit::cli
