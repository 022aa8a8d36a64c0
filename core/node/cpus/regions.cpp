#include "core/node/cpus/regions.hpp"

#include <algorithm>
#include <set>

namespace rankfit {
namespace {

/// Ranks without GPUs span NUMA nodes where they are fewer than those, and get more cores by it.
void join_if_ranks_gain(const CpuProblem& problem, std::vector<CpuSet>& nodes) {
  if (!problem.may_span || !problem.gpus.gpus.empty() || problem.ranks() >= std::ssize(nodes) ||
      std::ranges::count(problem.cores, CpuProblem::flexible) < problem.ranks()) {
    return;
  }
  CpuSet joined;
  for (const CpuSet& cpus : by_numa_node(problem.topology, problem.pool, true)) joined |= cpus;
  const std::size_t share = problem.topology.cores_of(joined).size() / problem.ranks();
  std::size_t room = 0;
  for (const CpuSet& cpus : nodes)
    room += problem.topology.cores_of(cpus).size() / std::max<std::size_t>(share, 1);
  if (room < problem.cores.size()) nodes = {joined};
}

void cut_along(std::vector<CpuSet>& sets, const CpuSet& cpuset) {
  for (std::size_t index = sets.size(); index-- > 0;) {
    if (!cpuset.intersects(sets[index]) || cpuset.includes(sets[index])) continue;
    sets.push_back(sets[index] - cpuset);
    sets[index] = sets[index] & cpuset;
  }
}

/// Adds a region for the regions inside `cpus` that have no parent yet, if there are several.
void add_parent(RegionTree& tree, const CpuSet& cpus) {
  std::vector<int> children;
  Region parent;
  for (int region = 0; region < tree.size(); ++region) {
    if (tree.regions[region].parent >= 0 || !cpus.includes(tree.regions[region].cpus)) continue;
    children.push_back(region);
    parent.cpus |= tree.regions[region].cpus;
  }
  if (children.size() < 2) return;
  for (const int child : children) tree.regions[child].parent = tree.size();
  tree.regions.push_back(std::move(parent));
}

}  // namespace

RegionTree find_regions(const CpuProblem& problem, Grain grain) {
  std::vector<CpuSet> sets = by_numa_node(problem.topology, problem.pool, false);
  join_if_ranks_gain(problem, sets);
  for (const CpuSet& cpuset : std::set(problem.cpusets.begin(), problem.cpusets.end()))
    cut_along(sets, cpuset);

  RegionTree tree{.leaves = static_cast<int>(sets.size())};
  for (CpuSet& cpus : sets) {
    Units units = units_of(problem.topology, cpus, grain);
    tree.regions.push_back({std::move(cpus), std::move(units)});
  }
  std::ranges::sort(tree.regions, {}, [](const Region& region) {
    return std::pair(region.units.front().core, region.cpus.first());
  });
  if (std::ranges::max(problem.cores) > 1) {
    for (const CpuSet& package : problem.topology.packages()) add_parent(tree, package);
    add_parent(tree, problem.pool);
  }
  return tree;
}

}  // namespace rankfit
