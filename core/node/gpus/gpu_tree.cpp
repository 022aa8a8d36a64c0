#include "core/node/gpus/gpu_tree.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/matching/problem.hpp"

namespace rankfit {
namespace {

/// The branches that lead to a GPU, from its package down to the device.
using TreePath = std::vector<std::int64_t>;

std::vector<TreePath> tree_paths(const Topology& topology, std::span<const Gpu> gpus) {
  std::map<std::string_view, std::int64_t> host_bridges;
  std::vector<TreePath> paths;
  paths.reserve(gpus.size());
  for (const Gpu& gpu : gpus) {
    const PciLocation& device = gpu.location;
    TreePath& path = paths.emplace_back(TreePath{
        package_of(topology, gpu), device.local_cpus.empty() ? -1 : device.local_cpus.first(),
        host_bridges.try_emplace(device.host_bridge, host_bridges.size()).first->second});
    for (const auto& [address, link] : std::views::reverse(device.chain)) {
      path.push_back(std::int64_t{address.domain} << 16 | address.bus << 8 | address.device << 3 |
                     address.function);
    }
  }
  return paths;
}

/// Reorders the GPUs of one branch so that they come from each of its children in turn.
void interleave(std::span<int> gpus, const std::vector<TreePath>& paths, std::size_t depth) {
  const auto child_of = [&](int gpu) { return depth < paths[gpu].size() ? paths[gpu][depth] : -2; };
  if (gpus.size() < 2 || std::ranges::all_of(gpus, [&](int gpu) { return child_of(gpu) == -2; }))
    return;
  std::ranges::sort(gpus, {}, [&](int gpu) { return std::pair(child_of(gpu), gpu); });
  std::vector<std::array<int, 3>> turns;  // the turn, the child's first GPU, and the GPU
  for (auto first = gpus.begin(); first != gpus.end();) {
    const auto last =
        std::find_if(first, gpus.end(), [&](int gpu) { return child_of(gpu) != child_of(*first); });
    interleave({first, last}, paths, depth + 1);
    for (auto gpu = first; gpu != last; ++gpu)
      turns.push_back({static_cast<int>(gpu - first), *first, *gpu});
    first = last;
  }
  std::ranges::sort(turns);
  for (std::size_t index = 0; index < turns.size(); ++index) gpus[index] = turns[index].back();
}

/// The GPUs that a branch has left over join those of its neighbours, one level up.
std::vector<GpuSet> disjoint_sets(const std::vector<TreePath>& paths, std::vector<int> left,
                                  std::size_t size) {
  std::vector<GpuSet> sets;
  for (auto depth = std::ssize(std::ranges::max(paths, {}, &TreePath::size)); depth >= 0; --depth) {
    std::map<TreePath, GpuSet> branches;
    for (const int gpu : left) {
      const TreePath& path = paths[gpu];
      GpuSet& branch = branches[{path.begin(), path.begin() + std::min(depth, std::ssize(path))}];
      branch.push_back(gpu);
      if (branch.size() == size) sets.push_back(std::exchange(branch, {}));
    }
    left.clear();
    for (const auto& [path, rest] : branches) left.insert(left.end(), rest.begin(), rest.end());
  }
  return sets;
}

std::vector<GpuSet> overlapping_sets(const std::vector<int>& order, int ranks, std::size_t size) {
  std::vector<GpuSet> sets(ranks);
  std::size_t next = 0;
  for (GpuSet& set : sets) {
    while (set.size() < size) set.push_back(order[next++ % order.size()]);
  }
  return sets;
}

}  // namespace

int package_of(const Topology& topology, const Gpu& gpu) {
  const std::vector<CpuSet>& packages = topology.packages();
  const auto package = std::ranges::find_if(
      packages, [&](const CpuSet& cpus) { return cpus.intersects(gpu.location.local_cpus); });
  return package == packages.end() ? -1 : static_cast<int>(package - packages.begin());
}

std::vector<int> spread_positions(const Topology& topology, std::span<const Gpu> gpus) {
  std::vector<int> order(gpus.size());
  std::iota(order.begin(), order.end(), 0);
  interleave(order, tree_paths(topology, gpus), 0);
  std::vector<int> positions(gpus.size());
  for (int position = 0; const int gpu : order) positions[gpu] = position++;
  return positions;
}

std::vector<int> mig_tiers(std::span<const Gpu> gpus) {
  if (std::ranges::none_of(gpus, &Gpu::mig)) return {};
  std::vector<int> tiers(gpus.size(), 0);
  for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
    if (!gpus[gpu].mig) continue;
    const int before = gpu > 0 && gpus[gpu - 1].id.pci == gpus[gpu].id.pci ? tiers[gpu - 1] : 0;
    tiers[gpu] = std::min(before + 1, MatchProblem::most_preferences - 1);
  }
  return tiers;
}

std::vector<int> preference_by(std::span<const int> positions, std::int64_t ranks) {
  const int extra = static_cast<int>(ranks % std::ssize(positions));
  std::vector<int> preference(positions.size(), 0);
  for (std::size_t gpu = 0; gpu < positions.size() && extra > 0; ++gpu)
    preference[gpu] = std::clamp(positions[gpu] - extra + 1, 0, MatchProblem::most_preferences - 1);
  return preference;
}

std::vector<GpuSet> sets_by_tree(const Topology& topology, std::span<const Gpu> gpus,
                                 std::vector<int> usable, int size, int ranks) {
  const std::vector<TreePath> paths = tree_paths(topology, gpus);
  std::ranges::stable_sort(usable, {}, [&](int gpu) -> const TreePath& { return paths[gpu]; });
  const bool one_would_idle = usable.size() % size != 0 && ranks > std::ssize(usable) / size;
  std::vector<GpuSet> sets =
      one_would_idle ? overlapping_sets(usable, ranks, size) : disjoint_sets(paths, usable, size);
  for (GpuSet& set : sets) std::ranges::sort(set);
  return sets;
}

}  // namespace rankfit
