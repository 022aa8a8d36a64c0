#include "core/pick/node_gpus.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"

namespace rankfit {
namespace {

using Identity = std::pair<GpuId, std::string>;  // with the UUID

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
  std::map<Identity, int> copies;
  list.reserve(gpus.size());
  for (const VisibleGpu& gpu : gpus) ++copies[list.emplace_back(gpu.id, gpu.uuid)];
  std::map<Identity, int> next_partition;
  for (Identity& identity : list) {
    if (copies[identity] > 1) identity.first.partition = next_partition[identity]++;
  }
  return list;
}

/// Fills in a missing UUID or partition number where just one of `known` can be meant.
Identity completed(const Identity& identity, const std::set<Identity>& known) {
  const auto& [id, uuid] = identity;
  std::vector<const Identity*> fuller;
  for (auto other = known.lower_bound({{id.pci, std::nullopt}, ""});
       other != known.end() && other->first.pci == id.pci; ++other) {
    const bool adds_uuid = uuid.empty() && !other->second.empty() && other->first == id;
    const bool adds_number =
        !uuid.empty() && other->second == uuid && !id.partition && other->first.partition;
    if (adds_uuid || adds_number) fuller.push_back(&*other);
  }
  return fuller.size() == 1 ? *fuller.front() : identity;
}

PciLocation locate(const Topology& topology, const GpuId& id) {
  if (const Gpu* exact = topology.find_gpu(id)) return exact->location;
  for (const Gpu& gpu : topology.facts().gpus) {
    if (gpu.id.pci == id.pci) return gpu.location;
  }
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
  std::set<Identity> known;
  for (const Gpu& gpu : topology.facts().gpus) known.emplace(gpu.id, gpu.uuid);
  for (const int rank : sights.first) {
    lists.push_back(identities(ranks[rank].devices.gpus));
    known.insert(lists.back().begin(), lists.back().end());
  }
  std::map<Identity, const VisibleGpu*> distinct;
  for (int sight = 0; sight < sights.count(); ++sight) {
    const VisibleGpu* seen = ranks[sights.first[sight]].devices.gpus.data();
    for (Identity& identity : lists[sight])
      distinct.emplace(identity = completed(identity, known), seen++);
  }

  NodeGpus node{.list_of_rank = sights.of};
  for (const auto& [identity, seen] : distinct) {
    node.gpus.push_back({identity.first, seen->vendor, seen->name, identity.second,
                         locate(topology, identity.first)});
  }
  for (const std::vector<Identity>& list : lists) {
    std::vector<int>& indexes = node.lists.emplace_back();
    for (const Identity& identity : list) {
      indexes.push_back(static_cast<int>(std::distance(distinct.begin(), distinct.find(identity))));
    }
  }
  number_partitions(node.gpus);
  apply_options(node, topology, options);
  return node;
}

}  // namespace rankfit
