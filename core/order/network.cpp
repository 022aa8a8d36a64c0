#include "core/order/network.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/names.hpp"
#include "base/text.hpp"

namespace rankfit::order {

Network::Network(NetworkFacts facts) : facts_(std::move(facts)) {
  if (facts_.attachments.empty()) refuse("the file names no node");
  for (const NetworkFacts::Switch& start : facts_.switches) {
    int levels = 1;
    for (int above = start.parent; above != NetworkFacts::no_parent;
         above = facts_.switches[above].parent) {
      if (++levels <= most_switch_levels) continue;
      refuse("the switches above {} form a loop, or are past the limit of {} levels",
             in_quotes(start.name), most_switch_levels);
    }
  }
  for (NetworkFacts::Attachment& attachment : std::exchange(facts_.attachments, {})) {
    if (index_.add(attachment.host)) facts_.attachments.push_back(std::move(attachment));
  }
}

std::vector<std::string> Network::available_hosts() const {
  std::vector<std::string> hosts;
  for (const NetworkFacts::Attachment& attachment : facts_.attachments) {
    if (attachment.is_available) hosts.push_back(attachment.host);
  }
  return hosts;
}

void Network::require(std::span<const std::string> hosts) const {
  std::vector<std::string> missing;
  std::ranges::copy_if(hosts, std::back_inserter(missing),
                       [&](const std::string& host) { return !index_.find(host); });
  if (!missing.empty())
    refuse("no switch or block has the node{} {}", missing.size() > 1 ? "s" : "",
           some_names(missing));
}

std::vector<int> Network::path_to(std::string_view host) const {
  std::vector<int> path;
  for (int above = facts_.attachments[index_.find(host).value()].leaf;
       above != NetworkFacts::no_parent; above = facts_.switches[above].parent)
    path.push_back(above);
  std::ranges::reverse(path);
  return path;
}

std::string Network::switches_above(std::string_view host) const {
  return fmt::format("{}", fmt::join(path_to(host), "."));
}

int SwitchPaths::add(std::span<const std::string> names) {
  int parent = NetworkFacts::no_parent;
  for (const std::string& name : names) {
    const auto [entry, is_new] =
        by_parent_and_name_.try_emplace({parent, name}, facts_.switches.size());
    if (is_new) facts_.switches.push_back({name, parent});
    parent = entry->second;
  }
  return parent;
}

}  // namespace rankfit::order
