#include "core/order/hostlist.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::order {
namespace {

constexpr std::size_t longest_name = 255;

[[noreturn]] void refuse_too_many_names() {
  refuse("the names are past the limit of {}", most_listed_names);
}

/// "08-10,12" is 08, 09, 10 and 12.
std::vector<std::string> expand_ranges(std::string_view ranges, std::size_t most) {
  std::vector<std::string> numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const std::string_view low = trim(range.substr(0, range.find('-')));
    const auto first = parse_integer<std::uint32_t>(low);
    const auto last = parse_integer<std::uint32_t>(trim(range.substr(range.find('-') + 1)));
    if (!first || !last || *last < *first || low.size() > longest_name)
      refuse("{} is not a range such as 08-15", in_quotes(range));
    if (*last - *first >= most - numbers.size()) refuse_too_many_names();
    for (std::uint64_t number = *first; number <= *last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, low.size()));
  }
  return numbers;
}

/// One name, with any number of brackets.
std::vector<std::string> expand_name(std::string_view pattern, std::size_t most) {
  if (most == 0) refuse_too_many_names();
  std::vector<std::string> names{""};
  for (std::string_view rest = pattern; !rest.empty();) {
    std::vector<std::string> endings;
    if (rest.starts_with('[')) {
      const std::size_t close = rest.find(']');
      if (close == rest.npos) refuse("the bracket in {} is not closed", in_quotes(pattern));
      endings = expand_ranges(rest.substr(1, close - 1), most / names.size());
      rest.remove_prefix(close + 1);
    } else {
      endings.emplace_back(rest.substr(0, rest.find('[')));
      if (endings[0].find(']') != std::string::npos)
        refuse("a bracket in {} is not opened", in_quotes(pattern));
      rest.remove_prefix(endings[0].size());
    }
    if (names.back().size() + endings.back().size() > longest_name)
      refuse("{} is past the limit of {} letters a name", in_quotes(pattern), longest_name);
    std::vector<std::string> longer;
    longer.reserve(names.size() * endings.size());
    for (const std::string& name : names) {
      for (const std::string& ending : endings) longer.push_back(name + ending);
    }
    names = std::move(longer);
  }
  return names;
}

}  // namespace

std::vector<std::string> expand_hostlist(std::string_view list, std::size_t most) {
  std::vector<std::string> names;
  bool in_brackets = false;
  for (std::size_t first = 0, at = 0; at <= list.size(); ++at) {
    if (at < list.size()) {
      in_brackets = list[at] == '[' || (in_brackets && list[at] != ']');
      if (in_brackets || (list[at] != ',' && !trim(list.substr(at, 1)).empty())) continue;
    }
    if (at > first) {
      for (std::string& name : expand_name(list.substr(first, at - first), most - names.size()))
        names.push_back(std::move(name));
    }
    first = at + 1;
  }
  if (names.empty()) refuse("the list has no names");
  return names;
}

}  // namespace rankfit::order
