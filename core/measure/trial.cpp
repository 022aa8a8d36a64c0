#include "core/measure/trial.hpp"

#include <algorithm>

#include "core/matching/matcher.hpp"

namespace rankfit {
namespace {

/// The rank's own ordinals for the GPUs of `place`; nothing unless it sees them all.
std::optional<std::vector<int>> ordinals_for(const RankState& rank, const Placement& place) {
  const std::vector<VisibleGpu>& visible = rank.devices.gpus;
  std::vector<int> ordinals;
  for (const PlacedGpu& gpu : place.gpus) {
    const auto seen = std::ranges::find_if(visible, [&](const VisibleGpu& one) {
      const bool have_uuids = !one.uuid.empty() && !gpu.uuid.empty();
      return one.id.pci == gpu.id.pci && (!have_uuids || one.uuid == gpu.uuid) &&
             (!one.id.partition || one.id.partition == gpu.id.partition);
    });
    if (seen == visible.end()) return std::nullopt;
    ordinals.push_back(static_cast<int>(seen - visible.begin()));
  }
  std::ranges::sort(ordinals);
  return ordinals;
}

/// A running rank cannot be shown another GPU, and a GPU may admit only one process. So each
/// planned place is tried by a rank that has its GPUs already, or else sees them.
std::vector<int> place_for_each_rank(std::span<const RankState> states,
                                     std::span<const Placement> now,
                                     std::span<const Placement> planned) {
  const auto count = static_cast<int>(states.size());
  CostTable costs(count, count);
  for (int rank = 0; rank < count; ++rank) {
    const auto own = ordinals_for(states[rank], now[rank]);
    for (int place = 0; place < count; ++place) {
      const auto ordinals = ordinals_for(states[rank], planned[place]);
      const int level = !ordinals ? 4 * count : ordinals != own ? 2 : 0;
      costs.row(rank)[place] = level + int{planned[place].cpus != now[rank].cpus};
    }
  }
  return assign(costs, classify(count, [](int rank) { return rank; }, std::equal_to()));
}

Trial trial_for(const RankState& state, const Placement& now, const Placement& planned) {
  // A program starts the same threads however it is bound.
  const auto threads =
      static_cast<std::size_t>(std::max(1, std::min(now.threads(), planned.threads())));
  Trial trial;
  TrialBinding& bound = trial.bindings[as_bound];
  bound.threads = state.threads.empty() ? std::vector(threads, now.cpus) : state.threads;
  bound.ordinals = ordinals_for(state, now).value_or(std::vector<int>());
  const bool keeps_memory_near =
      std::ranges::find_first_of(state.memory_nodes, planned.memory_nodes) !=
      state.memory_nodes.end();
  trial.bindings[as_planned] = {std::vector(bound.threads.size(), planned.cpus),
                                ordinals_for(state, planned).value_or(bound.ordinals),
                                !state.memory_nodes.empty() && !keeps_memory_near};
  if (!state.devices.gpus.empty()) trial.vendor = state.devices.gpus.front().vendor;
  return trial;
}

bool changes_binding(const Trial& trial) {
  const auto& [bound, planned] = trial.bindings;
  return bound.threads != planned.threads || bound.ordinals != planned.ordinals ||
         planned.drops_memory_policy;
}

}  // namespace

std::vector<Trial> plan_trials(std::span<const RankState> states, std::span<const Placement> now,
                               std::span<const Placement> planned) {
  const std::vector<int> places = place_for_each_rank(states, now, planned);
  std::vector<Trial> trials;
  trials.reserve(states.size());
  for (std::size_t rank = 0; rank < states.size(); ++rank)
    trials.push_back(trial_for(states[rank], now[rank], planned[places[rank]]));
  const bool any_changes = std::ranges::any_of(trials, changes_binding);
  const bool any_has_gpus =
      std::ranges::any_of(now, [](const Placement& rank) { return !rank.gpus.empty(); });
  for (Trial& trial : trials) {
    trial.node_ranks = static_cast<int>(trials.size());
    trial.probes_gpus = any_has_gpus;
    trial.changes_binding = any_changes;
  }
  return trials;
}

TrialSizes sizes_for(const Trial& trial, std::size_t free_bytes) {
  constexpr std::size_t mebibyte = 1 << 20;
  const auto& [bound, planned] = trial.bindings;
  const std::size_t threads = bound.threads.size();
  const std::size_t gpus = std::max(bound.ordinals.size(), planned.ordinals.size());
  // Together the ranks' buffers are several times as large as the caches of most nodes.
  TrialSizes sizes{std::max(16 * mebibyte, 1024 * mebibyte / trial.node_ranks / threads),
                   gpus > 0 ? 128 * mebibyte : 0};
  const std::size_t room = free_bytes / 4 / trial.node_ranks / trial.bindings.size();
  while (threads * sizes.for_each_thread + gpus * sizes.for_each_gpu > room) {
    sizes = {sizes.for_each_thread / 2, sizes.for_each_gpu / 2, true};
  }
  for (std::size_t* size : {&sizes.for_each_thread, &sizes.for_each_gpu})
    *size -= *size % (2 * mebibyte);
  return sizes;
}

}  // namespace rankfit
