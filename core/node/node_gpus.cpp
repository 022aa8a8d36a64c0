#include "core/node/node_gpus.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace rankfit {
namespace {

using Identity = std::pair<GpuId, std::string_view>;  // with the UUID

bool names(const GpuId& wanted, const GpuId& id) {
  return wanted.pci == id.pci && (!wanted.partition || wanted.partition == id.partition);
}

void require_known(std::span<const GpuId> wanted, std::span<const Gpu> present,
                   const Topology& topology) {
  for (const GpuId& id : wanted) {
    if (std::ranges::any_of(present, [&](const Gpu& gpu) { return names(id, gpu.id); })) continue;
    if (std::ranges::none_of(topology.facts().gpus,
                             [&](const Gpu& gpu) { return names(id, gpu.id); })) {
      in_context("--gpus", [&] { return topology.gpu(id); });
    }
    refuse("--gpus: {} is of another vendor than the rest, or no rank sees it", to_string(id));
  }
}

void apply_options(NodeGpus& node, const Topology& topology, const PlanOptions& options) {
  require_known(options.gpus, node.gpus, topology);
  if (options.gpus.empty() && options.gpus_per_rank != 0) return;
  std::vector<Gpu> kept;
  std::vector<int> new_index;
  for (Gpu& gpu : node.gpus) {
    const bool keep =
        options.gpus_per_rank != 0 &&
        std::ranges::any_of(options.gpus, [&](const GpuId& id) { return names(id, gpu.id); });
    new_index.push_back(keep ? static_cast<int>(kept.size()) : -1);
    if (keep) kept.push_back(std::move(gpu));
  }
  node.gpus = std::move(kept);
  for (std::vector<int>& list : node.lists) {
    for (int& gpu : list) gpu = new_index[gpu];
  }
}

/// A rank's list as identities. Entries that nothing tells apart are partitions, in their order.
std::vector<Identity> identities(const std::vector<VisibleGpu>& gpus) {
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
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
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
  if (const PciLocation* listed = locate(topology, id)) return *listed;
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

const PciLocation* locate(const Topology& topology, const GpuId& id) {
  if (const Gpu* gpu = topology.find_gpu(id)) return &gpu->location;
  const std::vector<Gpu>& gpus = topology.facts().gpus;
  const auto kin = std::ranges::find(gpus, id.pci, [](const Gpu& gpu) { return gpu.id.pci; });
  return kin == gpus.end() ? nullptr : &kin->location;
}

int NodeGpus::ordinal(std::size_t rank, int gpu) const {
  const std::vector<int>& list = seen_by(rank);
  const auto found = std::ranges::find(list, gpu);
  return found == list.end() ? -1 : static_cast<int>(found - list.begin());
}

NodeGpus gpus_of_machine(const Topology& topology, const PlanOptions& options) {
  const std::vector<Gpu>& all = topology.facts().gpus;
  const auto chosen = std::ranges::find_if(all, [&](const Gpu& gpu) {
    return options.gpus.empty() ? gpu.vendor == topology.gpus().front().vendor
                                : names(options.gpus.front(), gpu.id);
  });
  NodeGpus node{.lists = {{}}};
  for (const Gpu& gpu : all) {
    if (chosen == all.end() || gpu.vendor != chosen->vendor) continue;
    node.lists.front().push_back(static_cast<int>(node.gpus.size()));
    node.gpus.push_back(gpu);
  }
  apply_options(node, topology, options);
  return node;
}

NodeGpus gpus_seen_by(const Topology& topology, std::span<const RankFacts> ranks,
                      const PlanOptions& options) {
  const auto same_gpu = [](const VisibleGpu& a, const VisibleGpu& b) {
    return a.id == b.id && a.uuid == b.uuid;
  };
  const Classes sights = classify(
      static_cast<int>(ranks.size()),
      [&](int rank) {
        std::uint64_t hash = 0;
        for (const VisibleGpu& gpu : ranks[rank].devices.gpus)
          hash = hash_in(hash, gpu.id.pci.domain << 8 | gpu.id.pci.bus);
        return hash;
      },
      [&](int a, int b) {
        return std::ranges::equal(ranks[a].devices.gpus, ranks[b].devices.gpus, same_gpu);
      });

  std::vector<std::vector<Identity>> lists;
  lists.reserve(sights.first.size());
  for (const int rank : sights.first) lists.push_back(identities(ranks[rank].devices.gpus));

  const std::vector<Identity> known = all_identities(topology, lists);

  struct Sighting {
    Identity identity;
    const VisibleGpu* gpu;
    int* index;  // its entry in the node's lists
  };
  NodeGpus node{.lists = std::vector<std::vector<int>>(lists.size()), .list_of_rank = sights.of};
  std::vector<Sighting> sightings;
  sightings.reserve(lists.size() * lists.front().size());
  for (std::size_t sight = 0; sight < lists.size(); ++sight) {
    node.lists[sight].resize(lists[sight].size());
    for (std::size_t ordinal = 0; ordinal < lists[sight].size(); ++ordinal) {
      sightings.push_back({completed(lists[sight][ordinal], known),
                           &ranks[sights.first[sight]].devices.gpus[ordinal],
                           &node.lists[sight][ordinal]});
    }
  }
  std::ranges::sort(sightings, {}, &Sighting::identity);
  node.gpus.reserve(lists.front().size());
  for (const auto& [identity, gpu, index] : sightings) {
    if (node.gpus.empty() || identity != Identity(node.gpus.back().id, node.gpus.back().uuid)) {
      node.gpus.push_back({identity.first,
                           gpu->vendor,
                           {},
                           std::string(identity.second),
                           location_of(topology, identity.first)});
    }
    *index = static_cast<int>(node.gpus.size()) - 1;
  }
  number_partitions(node.gpus);
  apply_options(node, topology, options);
  return node;
}

}  // namespace rankfit
