#include "formats/traffic/table/labels.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/traffic/flow_list.hpp"

namespace rankfit::order {
namespace {

constexpr std::string_view digits = "0123456789";

/// The first run of digits from `start` on, which is empty if there is none.
std::string_view digits_in(std::string_view text, std::size_t start = 0) {
  text.remove_prefix(std::min(text.size(), text.find_first_of(digits, start)));
  return text.substr(0, text.find_first_not_of(digits));
}

struct RankLabel {
  std::string stem;
  int number = 0;
};

std::optional<RankLabel> rank_label(std::string_view cell) {
  std::optional<double> number = parse_decimal(cell);
  std::string stem;
  if (!number) {
    stem = to_lower(cell);
    const std::size_t word = stem.find("rank");
    const std::string_view found = digits_in(stem, word == stem.npos ? 0 : word);
    const std::size_t at = found.data() - stem.data();
    number = parse_decimal(found);
    // What follows a rank's number, such as its host, may differ between the labels.
    stem.erase(at, word == stem.npos ? found.size() : stem.npos);
    if (word != stem.npos && stem.find_first_of(digits) < word) stem.erase(0, word);
  }
  if (!number || *number < 0 || *number > limits::ranks || *number != std::floor(*number))
    return std::nullopt;
  return RankLabel{std::move(stem), static_cast<int>(*number)};
}

/// The name with each number padded by zeros, so that its text sorts as its numbers do.
std::string padded(std::string_view name) {
  constexpr std::size_t width = 20;
  std::string text;
  while (!name.empty()) {
    const std::string_view number = digits_in(name);
    const std::size_t at = number.data() - name.data();
    text.append(name, 0, at).append(width - std::min(width, number.size()), '0').append(number);
    name.remove_prefix(at + number.size());
  }
  return text;
}

}  // namespace

bool is_number(std::string_view cell) { return parse_decimal(cell).has_value(); }

bool is_text(std::string_view cell) { return !cell.empty() && !is_number(cell); }

bool are_distinct_ranks(CellSpan cells) {
  return cells.size() > 1 && std::ranges::all_of(cells, is_number) && rank_labels(cells);
}

bool could_number_ranks(CellSpan cells) {
  if (!are_distinct_ranks(cells)) return false;
  const RankLabels labels = *rank_labels(cells);
  return labels.are_complete() ||
         (cells.size() > 6 && std::ranges::max(labels.numbers) < 3 * std::ssize(cells) / 2);
}

int RankLabels::least() const { return std::ranges::min(numbers); }

bool RankLabels::are_complete() const {
  return least() <= 1 && std::ranges::max(numbers) - least() + 1 == std::ssize(numbers);
}

std::optional<RankLabels> rank_labels(CellSpan labels) {
  if (labels.empty()) return std::nullopt;
  RankLabels found;
  for (const std::string_view cell : labels) {
    std::optional<RankLabel> label = rank_label(cell);
    if (!label || (!found.numbers.empty() && label->stem != found.stem)) return std::nullopt;
    found.stem = std::move(label->stem);
    found.numbers.push_back(label->number);
  }
  std::vector<int> sorted = found.numbers;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) return std::nullopt;
  const bool says_rank =
      found.stem.empty() || found.stem == "r" || found.stem.find("rank") != std::string::npos;
  if (!says_rank && found.least() > 1) return std::nullopt;
  return found;
}

bool are_sorted_as_text(CellSpan names) {
  return std::ranges::is_sorted(names) && !std::ranges::is_sorted(names, {}, padded);
}

}  // namespace rankfit::order
