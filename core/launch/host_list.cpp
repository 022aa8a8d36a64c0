#include "core/launch/host_list.hpp"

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

/// Each number of "01-04,07", as wide as the first of its range.
std::vector<std::string> numbers_in_ranges(std::string_view ranges, std::size_t bytes_left) {
  std::vector<std::string> numbers;
  std::size_t bytes = 0;
  for (const std::string_view range : split(ranges, ',')) {
    const std::vector<std::string_view> ends = split(range, '-');
    const auto first = parse_integer<unsigned>(ends.front());
    const auto last = parse_integer<unsigned>(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last) {
      refuse("{} is not a rising range of numbers, as in n[01-04,07]", in_quotes(range));
    }
    const std::size_t count = std::size_t{*last} - *first + 1;
    bytes += count * ends.front().size();
    check_expansion(numbers.size() + count, bytes, bytes_left);
    for (std::size_t step = 0; step < count; ++step) {
      numbers.push_back(fmt::format("{:0{}}", *first + step, ends.front().size()));
    }
  }
  return numbers;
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

}  // namespace rankfit
