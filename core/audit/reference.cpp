#include "core/audit/reference.hpp"

#include <algorithm>
#include <rankfit/error.hpp>

#include "core/audit/advice.hpp"
#include "core/node/cpus/shares.hpp"
#include "core/node/empty_node.hpp"

namespace rankfit {
namespace {

NodeRequest relaunched(const ObservedNode& node, const VisibleGpus& devices, bool launcher_binds) {
  const Topology& topology = node.request.topology;
  const int count = node.request.ranks.size();
  // No plan can be made without cores, but GPUs can still change hands.
  const bool can_plan = topology.knows_cores();
  std::vector<CpuSet> masks;
  if (can_plan && launcher_binds && node.shares_node && count <= node.reach.size())
    masks = split_evenly(topology, node.reach, count);

  NodeRequest request{
      topology, {}, node.shares_node ? CpuPolicy::divide : CpuPolicy::widen, node.request.options};
  if (!can_plan) {
    request.policy = CpuPolicy::keep;
    request.options = {.gpus = request.options.gpus, .nics = request.options.nics};
  }
  for (const Placement& rank : node.ranks) {
    const CpuSet& cpus = !can_plan       ? rank.cpus
                         : masks.empty() ? node.reach
                                         : masks[rank.local_rank];
    RankFacts facts{rank.rank,
                    {rank.host, cpus, node.reach},
                    devices,
                    node.request.ranks[rank.local_rank].request};
    // A rank without a GPU may well be meant to have none.
    if (rank.gpus.empty()) facts.request.gpus = 0;
    if (!can_plan) facts.request.cores.reset();
    request.ranks.add(std::move(facts), 1);
  }
  return request;
}

std::optional<DecidedNode> if_possible(NodeRequest request) {
  try {
    return DecidedNode(std::move(request));
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// `run` hides the GPUs that no rank gets, and the decision without them may break its ties in
/// another way. Ranks that are just where the decision with all of them puts them are not blamed.
std::optional<DecidedNode> plan_that_placed(const ObservedNode& node, bool launcher_binds) {
  const VisibleGpus all = unbound_rank(node.request.topology, node.request.options).devices;
  if (node.gpus.empty() || all.gpus.size() <= node.gpus.size()) return std::nullopt;
  NodeRequest request = relaunched(node, all, launcher_binds);
  if (!node.named_gpus.empty()) request.options.gpus = node.named_gpus;
  std::optional<DecidedNode> planned = if_possible(std::move(request));
  if (planned && !places_alike(planned->decision.ranks, node.ranks)) planned.reset();
  return planned;
}

bool has_cpus_for_all_threads(const Decision& decision, std::span<const RankState> states) {
  return std::ranges::all_of(decision.ranks, [&](const Placement& rank) {
    return std::ssize(states[rank.local_rank].threads) <= rank.cpus.size();
  });
}

}  // namespace

bool places_alike(std::span<const Placement> ranks, std::span<const Placement> others) {
  return std::ranges::equal(ranks, others, [](const Placement& one, const Placement& other) {
    return one.cpus == other.cpus &&
           std::ranges::is_permutation(one.gpus, other.gpus, {}, &PlacedGpu::id, &PlacedGpu::id);
  });
}

DecidedNode decide_again(const ObservedNode& node, std::span<const RankState> states,
                         const AuditOptions& options) {
  VisibleGpus devices{DriverState::ready};
  for (const Gpu& gpu : node.gpus) devices.gpus.push_back({gpu.id, gpu.vendor, {}, gpu.uuid});
  const NodeRequest request = relaunched(node, devices, options.launcher_binds);

  std::optional<DecidedNode> best = plan_that_placed(node, options.launcher_binds);
  if (!best) best = if_possible(request);
  if (!best) return DecidedNode(following(request, {"oversubscribe", "true"}));

  const auto asks_for_cores = [](const RankFacts& rank) { return rank.request.cores.has_value(); };
  if (!has_cpus_for_all_threads(best->decision, states) &&
      std::ranges::none_of(request.ranks.entries(), asks_for_cores)) {
    std::optional<DecidedNode> wider = if_possible(following(request, {"cores-per-rank", "all"}));
    if (wider && has_cpus_for_all_threads(wider->decision, states)) best = std::move(wider);
  }
  return std::move(*best);
}

}  // namespace rankfit
