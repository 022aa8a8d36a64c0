#include "cli/output/folding.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace rankfit::cli {
namespace {

struct NumberedName {
  std::string_view stem;
  std::string_view digits;  // empty if the name does not end in a number
};

NumberedName split_number(std::string_view host) {
  const std::size_t stem = host.find_last_not_of("0123456789") + 1;
  if (!parse_integer(host.substr(stem))) return {host, {}};
  return {host.substr(0, stem), host.substr(stem)};
}

bool follows(std::string_view digits, std::string_view before) {
  return digits == fmt::format("{:0{}}", *parse_integer<long>(before) + 1, before.size());
}

std::string cut_short(std::string list, std::size_t longest) {
  const std::size_t comma = list.find(',', longest);
  if (comma != std::string::npos) list.replace(comma, std::string::npos, ",...");
  return list;
}

}  // namespace

std::string host_list(std::span<const std::string> hosts) {
  return cut_short(whole_host_list(hosts), 240);
}

std::string whole_host_list(std::span<const std::string> hosts) {
  std::string text;
  for (std::size_t at = 0; at < hosts.size();) {
    const NumberedName name = split_number(hosts[at]);
    std::vector<std::string_view> numbers{name.digits};
    for (++at; at < hosts.size() && !name.digits.empty(); ++at) {
      const NumberedName next = split_number(hosts[at]);
      if (next.stem != name.stem || next.digits.empty()) break;
      numbers.push_back(next.digits);
    }
    std::string ranges;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
      while (last + 1 < numbers.size() && follows(numbers[last + 1], numbers[last])) ++last;
      ranges.append(first == 0 ? "" : ",").append(numbers[first]);
      if (last > first) ranges.append("-").append(numbers[last]);
    }
    add_item(text, ",", name.stem);
    text += numbers.size() > 1 ? fmt::format("[{}]", ranges) : ranges;
  }
  return text;
}

std::string block_heading(std::span<const std::string> hosts, std::size_t ranks) {
  if (hosts.size() == 1) return fmt::format("{}: {}", hosts.front(), counted(ranks, "rank"));
  return fmt::format("{}: {} nodes alike with {} each; the first is shown", host_list(hosts),
                     hosts.size(), counted(ranks, "rank"));
}

std::string rank_list(std::span<const int> ascending) {
  const std::string all = number_ranges(ascending);
  const std::string shown = cut_short(all, 30);
  if (shown != all) return fmt::format("{} ranks ({})", ascending.size(), shown);
  return (ascending.size() == 1 ? "rank " : "ranks ") + all;
}

}  // namespace rankfit::cli
