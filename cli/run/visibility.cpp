#include <algorithm>
#include <numeric>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/run/program_environment.hpp"

namespace rankfit::cli {
namespace {

using Ordinals = std::vector<int>;
using GpuIdentity = std::pair<GpuId, std::string>;

GpuIdentity identity(const VisibleGpu& gpu) { return {gpu.id, gpu.uuid}; }

std::multiset<GpuIdentity> identities(const RankFacts& rank) {
  std::multiset<GpuIdentity> seen;
  for (const VisibleGpu& gpu : rank.devices.gpus) seen.insert(identity(gpu));
  return seen;
}

Ordinals own_ordinals(const Placement& placement) {
  Ordinals own;
  own.reserve(placement.gpus.size());
  for (const PlacedGpu& gpu : placement.gpus) own.push_back(gpu.ordinal);
  return own;
}

Ordinals followed_by(Ordinals first, const Ordinals& rest) {
  for (const int ordinal : rest) {
    if (std::ranges::count(first, ordinal) == 0) first.push_back(ordinal);
  }
  return first;
}

/// A rank's ordinals, in an order that is the same for all ranks that see the same GPUs.
Ordinals in_node_order(const RankFacts& rank) {
  Ordinals ordinals(rank.devices.gpus.size());
  std::iota(ordinals.begin(), ordinals.end(), 0);
  std::ranges::sort(ordinals, {},
                    [&](int at) { return std::pair(identity(rank.devices.gpus[at]), at); });
  return ordinals;
}

[[noreturn]] void refuse_ranked(std::string_view cause) {
  refuse(
      "--expose ranked, the default under torchrun, cannot make device LOCAL_RANK each rank's "
      "GPU: {}; with --expose own, device 0 is",
      cause);
}

Ordinals ranked_ordinals(const NodeOutcome& node, int local_rank) {
  const std::multiset<GpuIdentity> seen = identities(node.facts.front());
  const auto sees_the_same = [&](const RankFacts& rank) { return identities(rank) == seen; };
  if (!std::ranges::all_of(node.facts, sees_the_same))
    refuse_ranked("the ranks see different GPUs");
  const auto has_none = [](const Placement& rank) { return rank.gpus.empty(); };
  if (std::ranges::all_of(node.plan.ranks, has_none)) return {};
  if (node.facts.size() > seen.size()) {
    refuse_ranked(fmt::format("there are {} for {}", counted(node.facts.size(), "rank"),
                              counted(seen.size(), "GPU")));
  }

  const Ordinals ours = in_node_order(node.facts[local_rank]);
  Ordinals ranked;
  for (std::size_t rank = 0; rank < node.facts.size(); ++rank) {
    const Ordinals theirs = in_node_order(node.facts[rank]);
    const std::size_t before = ranked.size();
    for (const int ordinal : own_ordinals(node.plan.ranks[rank])) {
      const int same = ours[std::ranges::find(theirs, ordinal) - theirs.begin()];
      if (ranked.size() == before && std::ranges::count(ranked, same) == 0) ranked.push_back(same);
    }
    if (ranked.size() == before) {
      refuse_ranked(fmt::format("local rank {} has no GPU to itself", rank));
    }
  }
  return followed_by(std::move(ranked), ours);
}

Ordinals shown_ordinals(const NodeOutcome& node, int local_rank, Exposure exposure) {
  if (exposure == Exposure::ranked) return ranked_ordinals(node, local_rank);
  Ordinals own = own_ordinals(node.plan.ranks[local_rank]);
  if (exposure == Exposure::own) return own;
  Ordinals all(node.facts[local_rank].devices.gpus.size());
  std::iota(all.begin(), all.end(), 0);
  return followed_by(std::move(own), all);
}

/// The partitions of one AMD GPU share a UUID before ROCm 7.0.1.
bool has_unique_uuid(const NodeOutcome& node, const VisibleGpu& gpu) {
  if (gpu.uuid.empty()) return false;
  return std::ranges::all_of(node.facts, [&](const RankFacts& rank) {
    const auto& seen = rank.devices.gpus;
    const auto match = std::ranges::find(seen, gpu.uuid, &VisibleGpu::uuid);
    return match == seen.end() ||
           (match->id == gpu.id && std::ranges::count(seen, gpu.uuid, &VisibleGpu::uuid) == 1);
  });
}

/// All by UUID or all by index, since CUDA is not known to take a mixture.
std::optional<std::string> spell(const NodeOutcome& node, const std::vector<VisibleGpu>& visible,
                                 const Ordinals& shown) {
  const bool by_uuid = std::ranges::all_of(shown, [&](int ordinal) {
    return visible[ordinal].vendor != Vendor::intel && has_unique_uuid(node, visible[ordinal]);
  });
  std::string list;
  for (const int ordinal : shown) {
    const std::string& name = by_uuid ? visible[ordinal].uuid : visible[ordinal].runtime_index;
    if (name.empty()) return std::nullopt;
    list.append(list.empty() ? "" : ",").append(name);
  }
  return list;
}

void set_one_layer(EnvironmentChanges& changes, Vendor vendor, const std::string& list) {
  switch (vendor) {
    case Vendor::nvidia:
      changes.variables["CUDA_VISIBLE_DEVICES"] = list;
      break;
    case Vendor::amd:
      changes.variables["ROCR_VISIBLE_DEVICES"] = list;
      // Each of these would index what that leaves.
      for (const char* above :
           {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}) {
        changes.variables[above] = std::nullopt;
      }
      break;
    case Vendor::intel:
      // An empty mask would show every device.
      if (!list.empty()) changes.variables["ZE_AFFINITY_MASK"] = list;
      break;
  }
}

}  // namespace

EnvironmentChanges gpu_visibility(const NodeOutcome& node, int local_rank, Exposure exposure) {
  const std::vector<VisibleGpu>& visible = node.facts.at(local_rank).devices.gpus;
  const Ordinals shown = shown_ordinals(node, local_rank, exposure);
  EnvironmentChanges changes;
  if (visible.empty()) return changes;
  const bool reorders = exposure == Exposure::first ||
                        (exposure == Exposure::ranked && !std::ranges::is_sorted(shown));
  if (reorders && visible.front().vendor == Vendor::intel) {
    refuse("ZE_AFFINITY_MASK can hide Intel GPUs but not reorder them; use --expose own");
  }
  if (const auto list = spell(node, visible, shown)) {
    set_one_layer(changes, visible.front().vendor, *list);
  } else {
    changes.findings.push_back(
        {"gpu-unnamed",
         Severity::warning,
         {node.plan.ranks[local_rank].rank},
         "a GPU has neither a UUID of its own nor a known index, so the visible list is unchanged; "
         "RANKFIT_GPUS has the rank's GPUs"});
  }
  return changes;
}

}  // namespace rankfit::cli
