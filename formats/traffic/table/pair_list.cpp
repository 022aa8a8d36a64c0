#include <algorithm>
#include <numeric>

#include "base/sort_unique.hpp"
#include "base/text.hpp"
#include "formats/traffic/table/headings.hpp"
#include "formats/traffic/table/readers.hpp"

namespace rankfit::order {
namespace {

std::vector<double> numbers_in(const CsvTable& table, std::size_t column) {
  std::vector<double> numbers;
  table.for_each_row(0, SIZE_MAX, [&](std::size_t, const Cells& cells) {
    numbers.push_back(column < cells.size() ? parse_decimal(cells[column]).value_or(0) : 0);
  });
  return numbers;
}

/// Whether two columns, as ranks, would give traffic to at least half of their job.
bool could_be_ranks(const CsvTable& table, std::size_t one, std::size_t other) {
  std::vector<double> ranks = numbers_in(table, one);
  std::ranges::copy(numbers_in(table, other), std::back_inserter(ranks));
  sort_unique(ranks);
  return ranks.back() < 2.0 * static_cast<double>(ranks.size());
}

ListColumns columns_by_position(const CsvTable& table, std::size_t first) {
  const auto [from, to, bytes] = ListColumns{first, first + 1, first + 2};
  if (table.rows() < 3 || could_be_ranks(table, from, to)) return {from, to, bytes};
  for (const auto& [rank, amount] : {std::pair{to, from}, {from, to}}) {
    if (!could_be_ranks(table, rank, bytes)) continue;
    refuse(
        "no heading names the bytes, and the numbers in column {} look more like ranks; say which "
        "is meant: --traffic-columns {},{},{} or {},{},{}",
        bytes + 1, from + 1, to + 1, bytes + 1, rank + 1, bytes + 1, amount + 1);
  }
  return {from, to, bytes};
}

ListColumns list_columns(const CsvTable& table, Layout layout, const TrafficHints& hints) {
  const Cells& headings = table.headings();
  if (!hints.columns.empty()) return chosen_columns(hints.columns, headings, table.width());
  const std::size_t first = layout.has(LayoutWord::labels) ? 1 : 0;
  if (headings.size() < first + 3) return columns_by_position(table, first);
  if (headings.size() == 3 && names_index(headings[0]) && !headings[1].empty() &&
      could_number_ranks(table.column(0))) {
    refuse(
        "the first column is an index, so one of from, to and bytes is missing; if it has ranks, "
        "add --traffic-columns 1,2,3");
  }
  const std::optional<ListColumns> named = named_columns(std::span(headings).subspan(first));
  if (!named) return columns_by_position(table, first);
  return {first + named->at(0), first + named->at(1), first + named->at(2)};
}

/// A Matrix Market file that has lost its banner starts with ROWS COLUMNS ENTRIES.
bool starts_with_sizes(const CsvTable& table) {
  const Cells first = table.row(0);
  return table.headings().empty() && table.rows() > 3 && first.size() == 3 &&
         first[0] == first[1] && parse_decimal(first[0]) > 1 &&
         parse_decimal(first[2]) == table.rows() - 1;
}

/// pandas adds up every column, those of the ranks too.
bool ends_with_sums(const CsvTable& table, const ListColumns& columns) {
  constexpr std::size_t too_few_to_tell = 4;
  return table.rows() > too_few_to_tell && std::ranges::all_of(columns, [&](std::size_t column) {
           const std::vector<double> numbers = numbers_in(table, column);
           return numbers.back() > 0 &&
                  numbers.back() == std::accumulate(numbers.begin(), numbers.end() - 1, 0.0);
         });
}

bool ends_with_totals(const CsvTable& table, const ListColumns& columns, Layout layout,
                      Layout given) {
  using enum LayoutWord;
  if (layout.has(totals) || layout.has(no_totals)) return layout.has(totals);
  const Cells last = table.row(table.rows() - 1);
  if (table.rows() > 1 && names_summary(last[0]) &&
      std::ranges::count(table.column(0), last[0]) == 1) {
    // In a column of words, "all_reduce" may name a call.
    const auto has_number = [&](std::size_t at) { return at < last.size() && is_number(last[at]); };
    if (!is_text(table.row(0)[0]) || !std::ranges::all_of(columns, has_number)) return true;
    refuse_readings(fmt::format("the last row starts with {}", in_quotes(last[0])), given,
                    {{totals}, {no_totals}});
  }
  if (ends_with_sums(table, columns))
    refuse_readings("the last row is the sum of the others", given, {{totals}, {no_totals}});
  return false;
}

std::string list_form(const Cells& headings, const ListColumns& columns, int base) {
  const auto name = [&](std::size_t at) {
    return at < headings.size() && is_text(headings[at]) ? in_quotes(headings[at])
                                                         : fmt::format("column {}", at + 1);
  };
  return fmt::format("a list of pairs ({} and {}{}, bytes in {})", name(columns[0]),
                     name(columns[1]), base == 1 ? " counted from 1" : "", name(columns[2]));
}

}  // namespace

TrafficFile read_pair_list(const CsvTable& table, Layout layout, const TrafficHints& hints) {
  using enum LayoutWord;
  const Layout given = parse_layout(hints.layout);
  const ListColumns columns = list_columns(table, layout, hints);
  if (!given.has(list) && starts_with_sizes(table))
    refuse_readings("the first row could be a matrix's sizes", given, {{list, headings}, {list}});
  const bool has_totals = ends_with_totals(table, columns, layout, given);

  const std::size_t least = std::ranges::max(columns) + 1;
  const bool goes_by_first_row = !hints.columns.empty() && table.headings().size() < least;
  const std::size_t most =
      std::max(least, goes_by_first_row ? table.row(0).size() : table.headings().size());
  const int base = layout.has(from_1) ? 1 : 0;
  const bool base_is_open = !layout.has(from_0) && !layout.has(from_1);
  FlowList flows(hints.ranks);
  int lowest = std::numeric_limits<int>::max();
  const auto rank_in = [&](std::string_view cell) {
    if (base_is_open && hints.ranks && lowest > 0 && parse_decimal(cell) == *hints.ranks) {
      refuse(
          "there is no rank {0}: the job has {0} ranks, counted from 0; if the list counts from 1, "
          "add --traffic-layout from-1",
          *hints.ranks);
    }
    const int rank = flows.rank(cell, base);
    lowest = std::min(lowest, rank);
    return rank;
  };
  table.for_each_row(least, most, [&](std::size_t row, const Cells& cells) {
    if (has_totals && row + 1 == table.rows()) return;
    const int from = rank_in(cells[columns[0]]);
    flows.add(from, rank_in(cells[columns[1]]), cells[columns[2]]);
  });
  if (base_is_open && !hints.ranks && lowest == 1)
    refuse_readings("the list has a rank 1 and no rank 0", given, {{from_1}, {from_0}});
  return {flows.traffic(), list_form(table.headings(), columns, base)};
}

}  // namespace rankfit::order
