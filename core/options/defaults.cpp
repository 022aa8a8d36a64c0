#include "core/options/defaults.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/host_name.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"

namespace rankfit {
namespace {

bool matches_any_host(const std::vector<std::string>& patterns, std::string_view host) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return matches_host(pattern, host) || matches_host(pattern, without_domain(host));
         });
}

bool matches_name(const std::vector<std::string>& patterns, const std::string& name) {
  return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
           return !name.empty() && ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
         });
}

bool matches_count(const std::vector<int>& counts, std::size_t count) {
  return counts.empty() || std::ranges::count(counts, static_cast<int>(count)) > 0;
}

const SiteEntry* first_match(const std::vector<SiteEntry>& entries, const SiteNode& node,
                             const JobOwner& owner) {
  std::optional<Topology> machine;
  for (const SiteEntry& entry : entries) {
    const NodeMatch& match = entry.match;
    if (!matches_any_host(match.hosts, node.host) ||
        !matches_name(match.partitions, owner.partition) ||
        !matches_name(match.accounts, owner.account) || !matches_name(match.users, owner.user)) {
      continue;
    }
    if (match.cores.empty() && match.gpus.empty()) return &entry;
    if (!machine) machine = node.machine();
    if (matches_count(match.cores, machine->cores().size()) &&
        matches_count(match.gpus, machine->gpus().size())) {
      return &entry;
    }
  }
  return nullptr;
}

}  // namespace

void override_default(Defaults& defaults, Setting later) {
  std::erase_if(defaults, [&](const Setting& one) { return one.name == later.name; });
  defaults.push_back(std::move(later));
}

Defaults DefaultSources::for_node(const SiteNode& node, const Settings& given) const {
  Defaults defaults = site.defaults;
  if (const SiteEntry* const entry = first_match(site.nodes, node, owner)) {
    for (const Setting& setting : entry->settings) override_default(defaults, setting);
  }
  for (const Setting& setting : launcher) override_default(defaults, setting);
  for (const Setting& setting : user) override_default(defaults, setting);
  // An empty value has only cancelled a weaker one.
  std::erase_if(defaults,
                [&](const Setting& one) { return one.value.empty() || !given.takes(one); });
  // The launcher has itself applied what it was told about the CPUs that the ranks keep.
  if (!launcher.empty() && given.with(defaults)->keep_cpus) {
    std::erase_if(defaults, [&](const Setting& one) {
      return one.origin == Origin::launcher &&
             option_named(one.name, one.origin, given.use()).chooses_cpus;
    });
  }
  return defaults;
}

bool is_switched_off(const Environment& environment) {
  constexpr std::array<std::string_view, 5> denials{"", "0", "false", "no", "off"};
  return std::ranges::count(denials,
                            to_lower(trim(lookup(environment, "RANKFIT_OFF").value_or("")))) == 0;
}

}  // namespace rankfit
