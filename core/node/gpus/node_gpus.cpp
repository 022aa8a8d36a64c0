#include "core/node/gpus/node_gpus.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/matching/classes.hpp"
#include "core/node/gpus/identity.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

bool has_gpu(std::span<const Gpu> gpus, const GpuId& wanted) {
  return std::ranges::any_of(gpus, [&](const Gpu& gpu) { return names_gpu(wanted, gpu.id); });
}

void require_seen(std::span<const GpuId> named, std::span<const Gpu> seen, const Topology& topology,
                  OptionStyle style) {
  for (const GpuId& id : named) {
    if (has_gpu(seen, id)) continue;
    const std::string option = spell(style, "gpus");
    if (!has_gpu(topology.facts().gpus, id)) in_context(option, [&] { return topology.gpu(id); });
    refuse("{}: {} is of another vendor than the rest, or no rank sees it", option, to_string(id));
  }
}

/// Keeps the GPUs that are `named`. Without names, a minor GPU counts only for a rank that sees no
/// other kind.
void rule_out(std::vector<int>& list, std::span<const Gpu> gpus, std::span<const GpuId> named) {
  const bool sees_major = std::ranges::any_of(list, [&](int gpu) { return !gpus[gpu].minor; });
  for (int& gpu : list) {
    const auto names_it = [&](const GpuId& id) { return names_gpu(id, gpus[gpu].id); };
    if (named.empty() ? sees_major && gpus[gpu].minor : std::ranges::none_of(named, names_it))
      gpu = -1;
  }
}

void drop_unlisted(IdentifiedGpus& node) {
  std::vector<int> new_index(node.gpus.size(), -1);
  for (const std::vector<int>& list : node.lists) {
    for (const int gpu : list) {
      if (gpu >= 0) new_index[gpu] = 0;
    }
  }
  if (std::ranges::count(new_index, -1) == 0) return;
  std::vector<Gpu> kept;
  for (std::size_t gpu = 0; gpu < new_index.size(); ++gpu) {
    if (new_index[gpu] < 0) continue;
    new_index[gpu] = static_cast<int>(kept.size());
    kept.push_back(std::move(node.gpus[gpu]));
  }
  node.gpus = std::move(kept);
  for (std::vector<int>& list : node.lists) {
    for (int& gpu : list) gpu = gpu < 0 ? gpu : new_index[gpu];
  }
}

Classes alike_views(std::span<const RankFacts> entries) {
  const auto same_gpu = [](const VisibleGpu& a, const VisibleGpu& b) {
    return a.id == b.id && a.uuid == b.uuid;
  };
  return classify(
      static_cast<int>(entries.size()),
      [&](int entry) {
        std::uint64_t hash = 0;
        for (const VisibleGpu& gpu : entries[entry].devices.gpus)
          hash = hash_in(hash, gpu.id.pci.domain << 8 | gpu.id.pci.bus);
        return hash;
      },
      [&](int a, int b) {
        return entries[a].request.gpus == entries[b].request.gpus &&
               std::ranges::equal(entries[a].devices.gpus, entries[b].devices.gpus, same_gpu);
      });
}

GpuView view_for(const RankFacts& rank, std::vector<int> list, OptionStyle style) {
  GpuView view{list, std::move(list)};
  std::erase(view.usable, -1);
  const int usable = static_cast<int>(view.usable.size());
  if (usable > 0 && rank.request.gpus > usable) {
    refuse("{} is {}, but rank {} has only {} to choose from", spell(style, "gpus-per-rank"),
           rank.request.gpus, rank.rank, counted(usable, "GPU"));
  }
  view.count = rank.request.gpus == all_devices ? usable : std::min(rank.request.gpus, usable);
  return view;
}

}  // namespace

int NodeGpus::ordinal(std::size_t rank, int gpu) const {
  const std::vector<int>& list = view_of(rank).list;
  const auto found = std::ranges::find(list, gpu);
  return found == list.end() ? -1 : static_cast<int>(found - list.begin());
}

std::vector<GpuId> named_gpus(const Topology& topology, const PlanOptions& options) {
  std::vector<GpuId> named = options.gpus;
  for (const int index : options.gpu_indexes) {
    if (index < 0 || index >= std::ssize(topology.gpus())) {
      refuse("{}: there is no GPU {}; the machine has {}, counted from 0",
             spell(options.style, "gpus"), index, counted(topology.gpus().size(), "GPU"));
    }
    named.push_back(topology.gpus()[index].id);
  }
  return named;
}

NodeGpus gpus_seen_by(const Topology& topology, const RankList& ranks, const PlanOptions& options) {
  const Classes views = alike_views(ranks.entries());
  std::vector<std::span<const VisibleGpu>> visible(views.count());
  bool any_wanted = false;
  for (int view = 0; view < views.count(); ++view) {
    const RankFacts& rank = ranks.entries()[views.first[view]];
    if (rank.request.gpus == 0) continue;
    visible[view] = rank.devices.gpus;
    any_wanted = true;
  }
  IdentifiedGpus identified = identify_gpus(topology, visible);
  const std::vector<GpuId> named = named_gpus(topology, options);
  require_seen(named, any_wanted ? identified.gpus : topology.facts().gpus, topology,
               options.style);
  for (std::vector<int>& list : identified.lists) rule_out(list, identified.gpus, named);
  drop_unlisted(identified);

  NodeGpus node{.gpus = std::move(identified.gpus), .view_index = std::vector<int>(ranks.size())};
  for (int view = 0; view < views.count(); ++view) {
    node.views.push_back(view_for(ranks.entries()[views.first[view]],
                                  std::move(identified.lists[view]), options.style));
  }
  for (int local = 0; local < ranks.size(); ++local)
    node.view_index[local] = views.of[ranks.entry_of(local)];
  return node;
}

}  // namespace rankfit
