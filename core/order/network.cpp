#include "core/order/network.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit::order {

Network::Network(std::vector<int> parents, std::vector<Attachment> attachments)
    : parents_(std::move(parents)) {
  for (auto& [host, leaf] : attachments) {
    if (leaf_of_.try_emplace(to_lower(host), leaf).second) hosts_.push_back(std::move(host));
  }
}

std::string Network::switches_above(std::string_view host) const {
  auto leaf = leaf_of_.find(to_lower(host));
  if (leaf == leaf_of_.end()) leaf = leaf_of_.find(to_lower(host.substr(0, host.find('.'))));
  if (leaf == leaf_of_.end()) refuse("no switch or block has the node {}", in_quotes(host));
  std::string labels = std::to_string(leaf->second);
  for (int above = parents_[leaf->second]; above != no_parent; above = parents_[above])
    labels = fmt::format("{}.{}", above, labels);
  return labels;
}

}  // namespace rankfit::order
