#include "formats/svg/colours.hpp"

#include <algorithm>
#include "base/text.hpp"

namespace rankfit::svg {

Holders::Holders(const Topology& topology, std::span<const Placement> job,
                 std::span<const Finding> findings)
    : findings_(findings), cores_(topology.cores().size()) {
  for (const Placement& rank : job) {
    if (rank.host != job.front().host) continue;
    all_.push_back(&rank);
    for (const int core : topology.cores_of(rank.cpus)) cores_[core].push_back(&rank);
    for (const PlacedGpu& gpu : rank.gpus) devices_[gpu.id].push_back(&rank);
    for (const PlacedNic& nic : rank.nics) devices_[{nic.pci}].push_back(&rank);
  }
}

Holders::Ranks Holders::of_device(const GpuId& id) const {
  const auto found = devices_.find(id);
  return found == devices_.end() ? Ranks() : found->second;
}

std::string Holders::warnings(const Placement& rank) const {
  std::string codes;
  for (const Finding& finding : findings_) {
    if (finding.severity == Severity::warning &&
        std::ranges::binary_search(finding.ranks, rank.rank))
      add_item(codes, ", ", finding.code);
  }
  return codes;
}

bool Holders::any_warned(const Ranks& ranks) const {
  return std::ranges::any_of(ranks,
                             [&](const Placement* rank) { return !warnings(*rank).empty(); });
}

std::vector<std::string_view> Holders::colours(const Ranks& ranks, std::string_view plain) const {
  if (ranks.empty()) return {all_.empty() ? plain : idle_colour};
  std::vector<std::string_view> colours;
  for (std::size_t i = 0; i < ranks.size() && i < palette.size(); ++i) {
    colours.push_back(palette[static_cast<std::size_t>(ranks[i]->local_rank) % palette.size()]);
  }
  return colours;
}

}  // namespace rankfit::svg
