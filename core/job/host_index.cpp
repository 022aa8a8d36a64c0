#include "core/job/host_index.hpp"

#include "base/host_name.hpp"
#include "base/text.hpp"

namespace rankfit {

bool HostIndex::add(std::string_view host) {
  const std::string name = to_lower(host);
  const int number = static_cast<int>(by_name_.size());
  if (!by_name_.try_emplace(name, number).second) return false;
  if (const std::string short_name(without_domain(name)); short_name != name) {
    const auto [entry, is_new] = by_short_name_.try_emplace(short_name, number);
    if (!is_new) entry->second.reset();
  }
  return true;
}

std::optional<int> HostIndex::find(std::string_view host) const {
  const std::string name = to_lower(host);
  for (const std::string& tried : {name, std::string(without_domain(name))}) {
    if (const auto entry = by_name_.find(tried); entry != by_name_.end()) return entry->second;
  }
  const auto entry = by_short_name_.find(name);
  return entry == by_short_name_.end() ? std::nullopt : entry->second;
}

}  // namespace rankfit
