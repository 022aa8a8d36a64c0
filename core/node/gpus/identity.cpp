#include "core/node/gpus/identity.hpp"

#include <algorithm>
#include "base/sort_unique.hpp"

namespace rankfit {
namespace {

using Identity = std::pair<GpuId, std::string_view>;  // with the UUID

/// A rank's list as identities. Entries that nothing tells apart are partitions, in their order.
std::vector<Identity> identities(std::span<const VisibleGpu> gpus) {
  std::vector<Identity> list;
  list.reserve(gpus.size());
  for (const VisibleGpu& gpu : gpus) list.emplace_back(gpu.id, gpu.uuid);
  for (auto entry = list.begin(); entry != list.end(); ++entry) {
    const Identity identity = *entry;
    if (std::find(entry + 1, list.end(), identity) == list.end()) continue;
    int partition = 0;
    for (Identity& twin : list) {
      if (twin == identity) twin.first.partition = partition++;
    }
  }
  return list;
}

std::vector<Identity> all_identities(const Topology& topology,
                                     std::span<const std::vector<Identity>> lists) {
  std::vector<Identity> known;
  known.reserve(topology.facts().gpus.size() + lists.front().size());
  for (const Gpu& gpu : topology.facts().gpus) known.emplace_back(gpu.id, gpu.uuid);
  for (const std::vector<Identity>& list : lists)
    known.insert(known.end(), list.begin(), list.end());
  sort_unique(known);
  return known;
}

/// Fills in a missing UUID or partition number where just one of `known` can be meant.
Identity completed(const Identity& identity, std::span<const Identity> known) {
  const GpuId& id = identity.first;
  const std::string_view uuid = identity.second;
  if (!uuid.empty() && id.partition) return identity;
  const auto is_fuller = [&](const Identity& other) {
    return uuid.empty() ? !other.second.empty() && other.first == id
                        : other.first.partition && other.second == uuid;
  };
  const std::span<const Identity> same_device = std::ranges::equal_range(
      known, id.pci, {}, [](const Identity& other) { return other.first.pci; });
  return std::ranges::count_if(same_device, is_fuller) == 1
             ? *std::ranges::find_if(same_device, is_fuller)
             : identity;
}

PciLocation location_of(const Topology& topology, const GpuId& id) {
  if (const PciLocation* listed = topology.locate(id)) return *listed;
  PciLocation unlisted{.chain = {{id.pci, {}}}};
  if (topology.domains().size() == 1) {
    unlisted.numa = topology.domains().front().node;
    unlisted.near_cpus = unlisted.local_cpus = topology.cpus();
  }
  return unlisted;
}

/// GPUs with one address and different UUIDs (MIG) are numbered in the order of their UUIDs.
void number_partitions(std::vector<Gpu>& gpus) {
  for (auto first = gpus.begin(); first != gpus.end();) {
    const auto last = std::find_if(first, gpus.end(),
                                   [&](const Gpu& gpu) { return gpu.id.pci != first->id.pci; });
    const bool ambiguous = std::ranges::adjacent_find(first, last, {}, &Gpu::id) != last ||
                           (last - first > 1 && !first->id.partition);
    for (int partition = 0; first != last; ++first) {
      if (ambiguous) first->id.partition = partition++;
    }
  }
}

}  // namespace

IdentifiedGpus identify_gpus(const Topology& topology,
                             std::span<const std::span<const VisibleGpu>> visible) {
  std::vector<std::vector<Identity>> lists;
  lists.reserve(visible.size());
  for (const std::span<const VisibleGpu> list : visible) lists.push_back(identities(list));
  const std::vector<Identity> known = all_identities(topology, lists);

  struct Entry {
    Identity identity;
    Vendor vendor;
    int* index;  // its place in the result's lists
  };
  IdentifiedGpus node{.lists = std::vector<std::vector<int>>(lists.size())};
  std::vector<Entry> entries;
  entries.reserve(lists.size() * lists.front().size());
  for (std::size_t list = 0; list < lists.size(); ++list) {
    node.lists[list].resize(lists[list].size());
    for (std::size_t ordinal = 0; ordinal < lists[list].size(); ++ordinal) {
      entries.push_back({completed(lists[list][ordinal], known), visible[list][ordinal].vendor,
                         &node.lists[list][ordinal]});
    }
  }
  std::ranges::sort(entries, {}, &Entry::identity);
  node.gpus.reserve(lists.front().size());
  for (const auto& [identity, vendor, index] : entries) {
    if (node.gpus.empty() || identity != Identity(node.gpus.back().id, node.gpus.back().uuid)) {
      const Gpu* const listed = topology.find_gpu(identity.first);
      node.gpus.push_back({identity.first,
                           vendor,
                           {},
                           std::string(identity.second),
                           location_of(topology, identity.first),
                           listed != nullptr && listed->minor});
      node.gpus.back().mig =
          identity.second.starts_with("MIG-") || (listed != nullptr && listed->mig);
    }
    *index = static_cast<int>(node.gpus.size()) - 1;
  }
  number_partitions(node.gpus);
  return node;
}

}  // namespace rankfit
