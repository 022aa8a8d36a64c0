#include "core/order/nodes/host_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"

namespace rankfit::order {

HostTree::HostTree(std::vector<std::string> hosts, const Network* network)
    : names_(std::move(hosts)) {
  if (network == nullptr) return;
  domain_kind_ = network->facts().domains;
  for (const NetworkFacts::Switch& named : network->facts().switches)
    switch_names_.push_back(named.name);
  std::vector<std::vector<int>> paths;
  std::size_t depth = 0;
  for (const std::string& host : names_)
    depth = std::max(depth, paths.emplace_back(network->path_to(host)).size());
  // Where a path is short, its last switch stands in for the levels that it lacks.
  switch_at_.resize(depth);
  for (const std::vector<int>& path : paths) {
    for (std::size_t step = 0; step < depth; ++step)
      switch_at_[depth - 1 - step].push_back(path[std::min(step, path.size() - 1)]);
  }
}

int HostTree::count_switches(int level, std::span<const int> hosts) const {
  std::unordered_set<int> switches;
  for (const int host : hosts) switches.insert(switch_at(level, host));
  return static_cast<int>(switches.size());
}

int HostTree::meeting_level(int one, int other) const {
  int level = 0;
  while (level < levels() && switch_at(level, one) != switch_at(level, other)) ++level;
  return level;
}

std::string HostTree::level_noun(int level, bool plural) const {
  const std::string_view s = plural ? "s" : "";
  if (domain_kind_ == DomainKind::block)
    return level == 0 ? fmt::format("block{}", s) : fmt::format("level-{} block{}", level + 1, s);
  if (domain_kind_ == DomainKind::nvlink && level-- == 0) return fmt::format("NVLink domain{}", s);
  return fmt::format("{} switch{}", level == 0 ? "leaf" : fmt::format("level-{}", level + 1),
                     plural ? "es" : "");
}

Slots HostTree::slots_on(std::span<const int> hosts, int each) const {
  Slots slots;
  for (const int host : hosts) {
    Slot slot{.host = names_[host]};
    for (int level = levels() - 1; level >= 0; --level)
      add_item(slot.switches, ".", std::to_string(switch_at(level, host)));
    slots.list.insert(slots.list.end(), each, slot);
  }
  return slots;
}

Network network_of(const Slots& slots) {
  NetworkFacts facts;
  SwitchPaths paths(facts);
  for (const Slot& slot : slots.list) {
    std::vector<std::string> names;
    for (const std::string_view name : split(slot.switches, '.')) {
      if (!name.empty()) names.emplace_back(name);
    }
    if (names.empty()) names.emplace_back();
    facts.attachments.push_back({slot.host, paths.add(names)});
  }
  return Network(std::move(facts));
}

}  // namespace rankfit::order
