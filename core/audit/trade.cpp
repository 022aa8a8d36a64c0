#include "core/audit/trade.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "base/limits.hpp"
#include "core/audit/observed.hpp"
#include "core/matching/matcher.hpp"

namespace rankfit {
namespace {

struct Task {
  CpuSet cpus;
  CpuSet allowed;
  std::vector<const PciLocation*> gpus;
};

bool is_local_task(const Task& task, const CpuSet& cpus) {
  return !task.gpus.empty() && std::ranges::all_of(task.gpus, [&](const PciLocation* gpu) {
    return gpu->local_cpus.intersects(cpus);
  });
}

bool is_inside(const Task& task, const CpuSet& cpus, CpuSet PciLocation::* near) {
  return std::ranges::any_of(task.gpus,
                             [&](const PciLocation* gpu) { return (gpu->*near).includes(cpus); });
}

/// The tasks that are local, and those with all their CPUs beside one of their GPUs.
std::pair<int, int> locality(const std::vector<Task>& tasks, const std::vector<CpuSet>& masks) {
  std::pair counts(0, 0);
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    counts.first += is_local_task(tasks[index], masks[index]) ? 1 : 0;
    counts.second += is_inside(tasks[index], masks[index], &PciLocation::local_cpus) ? 1 : 0;
  }
  return counts;
}

/// Being local counts first, then being wholly local, then not moving. Over limits::devices tasks,
/// the smaller weights cannot add up to a larger one.
int cost_of_move(const Task& task, const CpuSet& cpus) {
  int cost = is_local_task(task, cpus) ? 0 : 1 << 27;
  if (!is_inside(task, cpus, &PciLocation::local_cpus)) cost += 1 << 14;
  if (cpus != task.cpus) cost += is_inside(task, cpus, &PciLocation::near_cpus) ? 1 : 2;
  return cost;
}

std::pair<int, int> shape_of(const Topology& topology, const CpuSet& cpus) {
  return {static_cast<int>(topology.cores_of(cpus).size()), cpus.size()};
}

/// Each task takes one of the masks, of its own shape. Nothing if they cannot all have one.
std::optional<std::vector<CpuSet>> best_exchange(const Topology& topology,
                                                 const std::vector<Task>& tasks,
                                                 const std::vector<CpuSet>& masks) {
  const int count = static_cast<int>(tasks.size());
  std::vector<std::pair<int, int>> shapes;
  shapes.reserve(count);
  for (const CpuSet& mask : masks) shapes.push_back(shape_of(topology, mask));
  CostTable costs(count, count);
  for (int task = 0; task < count; ++task) {
    const std::pair<int, int> shape = shape_of(topology, tasks[task].cpus);
    for (int mask = 0; mask < count; ++mask) {
      if (shapes[mask] == shape && tasks[task].allowed.includes(masks[mask]))
        costs.row(task)[mask] = cost_of_move(tasks[task], masks[mask]);
    }
  }
  const Classes each_alone = classify(count, std::identity(), std::equal_to());
  std::vector<bool> is_taken(count, false);
  std::vector<CpuSet> taken;
  for (const int mask : assign(costs, each_alone)) {
    if (mask < 0 || is_taken[mask]) return std::nullopt;
    is_taken[mask] = true;
    taken.push_back(masks[mask]);
  }
  return taken;
}

/// The masks that straddle NUMA nodes are cut again, so that as many as possible lie inside one.
/// That needs tasks of one shape, with cores of their own.
std::optional<std::vector<CpuSet>> cut_along_numa_nodes(const Topology& topology,
                                                        const std::vector<CpuSet>& masks) {
  std::vector<CpuSet> cut;
  CpuSet all;
  CpuSet straddling;
  for (const CpuSet& mask : masks) {
    all |= mask;
    const auto holds_mask = [&](const NumaDomain& domain) { return domain.cpus.includes(mask); };
    if (std::ranges::any_of(topology.domains(), holds_mask)) {
      cut.push_back(mask);
    } else {
      straddling |= mask;
    }
  }
  const std::size_t each = topology.cores_of(masks.front()).size();
  if (each < 2 || topology.cores_of(all).size() != each * masks.size()) return std::nullopt;

  std::vector<int> cores;
  std::vector<int> left_over;
  for (const NumaDomain& domain : topology.domains()) {
    const std::vector<int> own = topology.cores_of(domain.cpus & straddling);
    const auto end_of_whole_masks = own.end() - static_cast<std::ptrdiff_t>(own.size() % each);
    cores.insert(cores.end(), own.begin(), end_of_whole_masks);
    left_over.insert(left_over.end(), end_of_whole_masks, own.end());
  }
  cores.insert(cores.end(), left_over.begin(), left_over.end());
  const std::size_t kept = cut.size();
  if (cores.size() != each * (masks.size() - kept)) return std::nullopt;
  cut.resize(masks.size());
  for (std::size_t at = 0; at < cores.size(); ++at)
    cut[kept + at / each] |= topology.cores()[cores[at]].cpus & straddling;
  return cut;
}

}  // namespace

Trade trade_cpus(const Topology& topology, std::span<const RankState> states) {
  Trade trade;
  std::vector<Task> tasks;
  for (const Placement& rank : observe_node(topology, states, {}).ranks) {
    Task& task = tasks.emplace_back(Task{rank.cpus, states[rank.local_rank].process.allowed});
    for (const PlacedGpu& gpu : rank.gpus) {
      const PciLocation* const location = topology.locate(gpu.id);
      if (location != nullptr && !location->local_cpus.empty()) task.gpus.push_back(location);
    }
    trade.before.push_back(rank.cpus);
    trade.with_gpus += rank.gpus.empty() ? 0 : 1;
  }
  trade.after = trade.before;
  std::pair<int, int> best = locality(tasks, trade.before);
  trade.local_before = best.first;

  const auto consider = [&](const std::optional<std::vector<CpuSet>>& masks) {
    const bool can_gain =
        std::min(best.first, best.second) < trade.with_gpus && std::ssize(tasks) <= limits::devices;
    const auto exchanged =
        masks && can_gain ? best_exchange(topology, tasks, *masks) : std::nullopt;
    if (!exchanged || locality(tasks, *exchanged) <= best) return;
    best = locality(tasks, *exchanged);
    trade.after = *exchanged;
  };
  consider(trade.before);
  consider(cut_along_numa_nodes(topology, trade.before));
  trade.local_after = best.first;
  return trade;
}

}  // namespace rankfit
