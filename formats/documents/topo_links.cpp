#include "formats/documents/topo_links.hpp"

#include <fmt/format.h>

#include <map>

namespace rankfit {

std::vector<LinkGroup> link_groups(const Topology& topology) {
  const std::vector<Gpu>& gpus = topology.gpus();
  std::map<std::pair<int, LinkKind>, std::vector<std::pair<int, int>>> pairs_by_rate;
  std::size_t on_one_device = 0;
  std::size_t across_devices = 0;
  for (int from = 0; from < std::ssize(gpus); ++from) {
    for (int to = from + 1; to < std::ssize(gpus); ++to) {
      ++(gpus[from].id.pci == gpus[to].id.pci ? on_one_device : across_devices);
      if (const auto link = topology.link(gpus[from].id, gpus[to].id)) {
        pairs_by_rate[{-link->mbps, link->kind}].emplace_back(from, to);
      }
    }
  }
  std::vector<LinkGroup> groups;
  for (auto& [key, pairs] : pairs_by_rate) {
    const LinkKind kind = key.second;
    const bool complete =
        pairs.size() == (kind == LinkKind::on_device ? on_one_device : across_devices);
    groups.push_back({kind, -key.first, std::move(pairs), complete});
  }
  return groups;
}

std::string to_string(const LinkGroup& group) {
  return fmt::format("{} {:g} GB/s", to_string(group.kind), group.mbps / 1000.0);
}

}  // namespace rankfit
