// Which of a site file's entries a node gets.

#include <fnmatch.h>

#include <algorithm>

#include "api/site/site_file.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// Whether `digits` are in a list such as "001-128,200", with the same padding.
bool is_in_ranges(std::string_view digits, std::string_view list) {
  const auto number = parse_integer<long long>(digits);
  return number && std::ranges::any_of(split(list, ','), [&](std::string_view range) {
           const std::vector<std::string_view> ends = split(range, '-');
           const std::size_t width = std::max(ends.front().size(), std::to_string(*number).size());
           return digits.size() == width && parse_integer<long long>(ends.front()) <= number &&
                  number <= parse_integer<long long>(ends.back());
         });
}

/// Brackets with only numbers in them are Slurm's. All else is the shell's.
bool matches_host(std::string_view pattern, std::string_view host) {
  const std::size_t open = pattern.find('[');
  const std::size_t close = pattern.find(']', open);
  if (close == pattern.npos || pattern.find_first_not_of("0123456789,-", open + 1) != close)
    return ::fnmatch(std::string(pattern).c_str(), std::string(host).c_str(), FNM_CASEFOLD) == 0;
  for (std::size_t start = 0; start < host.size(); ++start) {
    if (!matches_host(pattern.substr(0, open), host.substr(0, start))) continue;
    for (std::size_t end = start + 1; end <= host.size(); ++end) {
      if (is_in_ranges(host.substr(start, end - start),
                       pattern.substr(open + 1, close - open - 1)) &&
          matches_host(pattern.substr(close + 1), host.substr(end))) {
        return true;
      }
    }
  }
  return false;
}

bool matches_any_host(const std::vector<std::string>& patterns, std::string_view host) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return matches_host(pattern, host) ||
                  matches_host(pattern, host.substr(0, host.find('.')));
         });
}

bool matches_count(const std::vector<int>& counts, std::size_t count) {
  return counts.empty() || std::ranges::count(counts, static_cast<int>(count)) > 0;
}

}  // namespace

void override_default(Defaults& defaults, Default later) {
  std::erase_if(defaults,
                [&](const Default& one) { return one.setting.name == later.setting.name; });
  defaults.push_back(std::move(later));
}

Defaults defaults_for(const SiteFile& file, const SiteNode& node) {
  Defaults defaults = file.defaults;
  std::optional<Topology> machine;
  for (const auto& [match, settings] : file.nodes) {
    if (!matches_any_host(match.hosts, node.host)) continue;
    if (!match.cores.empty() || !match.gpus.empty()) {
      if (!machine) machine = node.machine();
      if (!matches_count(match.cores, machine->cores().size()) ||
          !matches_count(match.gpus, machine->gpus().size())) {
        continue;
      }
    }
    for (const Default& setting : settings) override_default(defaults, setting);
    break;
  }
  return defaults;
}

}  // namespace rankfit
