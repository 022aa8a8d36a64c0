#include "core/launch/host_list.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

constexpr std::size_t longest_host_name = 255;

void check_expansion(std::size_t names, std::size_t bytes, std::size_t bytes_left) {
  if (names > limits::ranks) refuse("the hosts are past the limit of {}", limits::ranks);
  if (bytes > bytes_left) {
    refuse("the host names are past the limit of {} MiB", limits::input_bytes >> 20);
  }
}

/// Numbers that are written with at least `width` digits.
struct NumberRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::size_t width = 0;
};

/// "01-04" or "07".
std::optional<NumberRange> parse_number_range(std::string_view range) {
  const std::vector<std::string_view> ends = split(range, '-');
  const auto first = parse_integer<unsigned>(ends.front());
  const auto last = parse_integer<unsigned>(ends.back());
  if (ends.size() > 2 || !first || !last || *first > *last) return std::nullopt;
  return NumberRange{*first, *last, ends.front().size()};
}

std::vector<std::string> numbers_in_ranges(std::string_view ranges, std::size_t bytes_left) {
  std::vector<std::string> numbers;
  std::size_t bytes = 0;
  for (const std::string_view text : split(ranges, ',')) {
    const std::optional<NumberRange> range = parse_number_range(text);
    if (!range) refuse("{} is not a rising range of numbers, as in n[01-04,07]", in_quotes(text));
    const std::size_t count = range->last - range->first + 1;
    bytes += count * range->width;
    check_expansion(numbers.size() + count, bytes, bytes_left);
    for (std::uint64_t number = range->first; number <= range->last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, range->width));
  }
  return numbers;
}

bool is_in_ranges(std::string_view digits, std::string_view ranges) {
  const auto number = parse_integer<std::uint64_t>(digits);
  return number && std::ranges::any_of(split(ranges, ','), [&](std::string_view text) {
           const std::optional<NumberRange> range = parse_number_range(text);
           return range && range->first <= *number && *number <= range->last &&
                  digits == fmt::format("{:0{}}", *number, range->width);
         });
}

}  // namespace

std::vector<std::string_view> host_list_items(std::string_view list) {
  constexpr std::string_view separators = ",+ \t\r\n";
  std::vector<std::string_view> items;
  bool in_brackets = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    const bool at_end = at == list.size();
    if (!at_end && (list[at] == '[' || list[at] == ']')) in_brackets = list[at] == '[';
    if (at_end || (!in_brackets && separators.find(list[at]) != separators.npos)) {
      if (at > start) items.push_back(list.substr(start, at - start));
      start = at + 1;
    }
  }
  return items;
}

std::vector<std::string> expand_host_ranges(std::string_view pattern, std::size_t& bytes_left) {
  std::vector<std::string> names{""};
  std::size_t bytes = 0;
  const auto append_each = [&](const std::vector<std::string>& endings) {
    check_expansion(names.size() * endings.size(), 0, bytes_left);
    std::vector<std::string> longer;
    bytes = 0;
    for (const std::string& name : names) {
      for (const std::string& ending : endings) {
        bytes += longer.emplace_back(name + ending).size();
        check_expansion(0, bytes, bytes_left);
      }
    }
    names = std::move(longer);
    if (names.back().size() > longest_host_name) {
      refuse("{} is longer than a host name can be", in_quotes(pattern));
    }
  };
  for (std::string_view rest = pattern; !rest.empty();) {
    const std::size_t open = rest.find('[');
    if (rest.find(']') < open) refuse("a bracket in {} is not opened", in_quotes(pattern));
    if (open != 0) append_each({std::string(rest.substr(0, open))});
    if (open == std::string_view::npos) break;
    const std::size_t close = rest.find(']', open);
    if (close == std::string_view::npos)
      refuse("the bracket in {} is not closed", in_quotes(pattern));
    append_each(numbers_in_ranges(rest.substr(open + 1, close - open - 1), bytes_left));
    rest.remove_prefix(close + 1);
  }
  bytes_left -= bytes;
  return names;
}

std::vector<std::string> expand_host_list(std::string_view list, std::size_t& bytes_left) {
  std::vector<std::string> names;
  for (const std::string_view item : host_list_items(list)) {
    for (std::string& name : expand_host_ranges(item, bytes_left)) names.push_back(std::move(name));
    check_expansion(names.size(), 0, bytes_left);
  }
  if (names.empty()) refuse("the list has no names");
  return names;
}

bool matches_host(std::string_view pattern, std::string_view host) {
  const std::size_t open = pattern.find('[');
  const std::size_t close = pattern.find(']', open);
  if (close == pattern.npos || pattern.find_first_not_of("0123456789,- ", open + 1) != close)
    return ::fnmatch(std::string(pattern).c_str(), std::string(host).c_str(), FNM_CASEFOLD) == 0;

  const std::string_view ranges = pattern.substr(open + 1, close - open - 1);
  for (std::size_t start = 0; start < host.size(); ++start) {
    if (!matches_host(pattern.substr(0, open), host.substr(0, start))) continue;
    for (std::size_t end = start + 1; end <= host.size(); ++end) {
      if (is_in_ranges(host.substr(start, end - start), ranges) &&
          matches_host(pattern.substr(close + 1), host.substr(end))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace rankfit
