#include "core/launch/gpu_visibility.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/gpu_variables.hpp"
#include "core/launch/launcher_table.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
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

bool is_intel(const RankFacts& rank) {
  return !rank.devices.gpus.empty() && rank.devices.gpus.front().vendor == Vendor::intel;
}

constexpr std::string_view intel_keeps_order =
    "ZE_AFFINITY_MASK can hide Intel GPUs but not reorder them";

/// The order for Exposure::ranked, or why there is none. All ranks of a node find the same cause.
struct RankedOrder {
  Ordinals ordinals;
  std::string obstacle;
};

RankedOrder ranked_order(const NodeOutcome& node, int local_rank) {
  const auto has_none = [](const Placement& rank) { return rank.gpus.empty(); };
  if (std::ranges::all_of(node.plan.ranks, has_none)) return {};
  // Ranks without GPUs need no place in the order, if they come after all the others.
  const std::size_t users =
      std::ranges::find_if_not(node.plan.ranks.rbegin(), node.plan.ranks.rend(), has_none).base() -
      node.plan.ranks.begin();
  const std::multiset<GpuIdentity> seen = identities(node.facts.front());
  for (std::size_t rank = 0; rank < users; ++rank) {
    if (has_none(node.plan.ranks[rank])) return {{}, fmt::format("local rank {} has no GPU", rank)};
    if (identities(node.facts[rank]) != seen) return {{}, "the ranks see different GPUs"};
  }
  if (users > seen.size()) {
    return {
        {},
        fmt::format("there are {} for {}", counted(users, "rank"), counted(seen.size(), "GPU"))};
  }

  const bool is_user = !has_none(node.plan.ranks[local_rank]);
  const Ordinals ours = in_node_order(node.facts[is_user ? local_rank : 0]);
  Ordinals ranked;
  for (std::size_t rank = 0; rank < users; ++rank) {
    const Ordinals theirs = in_node_order(node.facts[rank]);
    for (const int ordinal : own_ordinals(node.plan.ranks[rank])) {
      const int same = ours[std::ranges::find(theirs, ordinal) - theirs.begin()];
      if (ranked.size() == rank && std::ranges::count(ranked, same) == 0) ranked.push_back(same);
    }
    if (ranked.size() == rank) return {{}, fmt::format("local rank {} has no GPU to itself", rank)};
  }
  ranked = followed_by(std::move(ranked), ours);
  if (is_intel(node.facts.front()) && !std::ranges::is_sorted(ranked)) {
    return {{}, std::string(intel_keeps_order)};
  }
  return {is_user ? ranked : Ordinals(), ""};
}

Ordinals ordinals_as_asked(const NodeOutcome& node, int local_rank, Exposure exposure,
                           OptionStyle style) {
  const std::string remedy = spell(style, "expose", "own");
  Ordinals own = own_ordinals(node.plan.ranks[local_rank]);
  if (exposure == Exposure::own) return own;
  if (exposure == Exposure::first) {
    if (is_intel(node.facts[local_rank])) refuse("{}; use {}", intel_keeps_order, remedy);
    Ordinals all(node.facts[local_rank].devices.gpus.size());
    std::iota(all.begin(), all.end(), 0);
    return followed_by(std::move(own), all);
  }
  const RankedOrder order = ranked_order(node, local_rank);
  if (order.obstacle.empty()) return order.ordinals;
  refuse(
      "{} cannot make device LOCAL_RANK each rank's GPU: {}; with {}, each rank's GPU is device 0",
      spell(style, "expose", "ranked"), order.obstacle, remedy);
}

/// A program that finds its local rank in LOCAL_RANK will most likely use that device.
Ordinals ordinals_by_default(const NodeOutcome& node, int local_rank, const Environment& inherited,
                             LauncherKind launcher, std::vector<Finding>& findings) {
  const Placement& placement = node.plan.ranks[local_rank];
  if (!launcher_entry(launcher).gpu_is_local_rank &&
      rank_number(inherited, "LOCAL_RANK") != local_rank) {
    return own_ordinals(placement);
  }
  const RankedOrder order = ranked_order(node, local_rank);
  if (order.obstacle.empty()) return order.ordinals;
  if (local_rank > 0 && !placement.gpus.empty()) {
    findings.push_back(finding_for(
        "gpu-not-ranked", {placement.rank},
        fmt::format("a rank cannot use its local rank as its device number, because {}. Each rank "
                    "sees only its own GPU, as device 0; {}",
                    order.obstacle,
                    inherited.contains("LOCAL_RANK")
                        ? "if the program uses device LOCAL_RANK, put env LOCAL_RANK=0 before it"
                        : "make the program use device 0")));
  }
  return own_ordinals(placement);
}

}  // namespace

EnvironmentChanges gpu_visibility(const NodeOutcome& node, int local_rank,
                                  const Environment& inherited, LauncherKind launcher,
                                  const EnvironmentRequest& request) {
  if (request.exposure == Exposure::keep) return {};
  std::vector<Finding> findings;
  const Ordinals shown = request.exposure
                             ? ordinals_as_asked(node, local_rank, *request.exposure, request.style)
                             : ordinals_by_default(node, local_rank, inherited, launcher, findings);
  const std::size_t seen = node.facts.at(local_rank).devices.gpus.size();
  if (request.warn_of_lone_rank && node.facts.size() == 1 && shown.size() < seen) {
    findings.push_back(
        finding_for("lone-rank", {node.plan.ranks.front().rank},
                    fmt::format("the node's only rank gets {} of {}, and the rest are hidden; "
                                "if it uses them or starts workers, give {}",
                                shown.size(), counted(seen, "GPU"),
                                spell(request.style, "gpus-per-rank", "all")),
                    {{"gpus-per-rank", "all"}}));
  }
  EnvironmentChanges changes = gpu_variables(node, local_rank, shown, inherited, request.gpu_names);
  changes.findings.insert(changes.findings.end(), findings.begin(), findings.end());
  return changes;
}

}  // namespace rankfit
