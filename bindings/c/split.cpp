#include <rankfit/live_topology.hpp>
#include <set>

#include "bindings/c/placement.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"

namespace rankfit::c {
namespace {

/// Part `index` of `items`, cut in order into `parts` nearly equal parts. There must be an item for
/// each part.
template <class Item>
std::span<const Item> even_part(const std::vector<Item>& items, std::size_t parts,
                                std::size_t index) {
  const auto start = [&](std::size_t part) { return (part * items.size() + parts - 1) / parts; };
  return std::span(items).subspan(start(index), start(index + 1) - start(index));
}

/// Whole cores while there are enough. Beyond that the parts go round the cores, and those that
/// share one take its CPUs in turn.
std::vector<PlacedCore> cores_of_part(const std::vector<PlacedCore>& cores, std::size_t count,
                                      std::size_t index) {
  if (count <= cores.size()) {
    const std::span<const PlacedCore> part = even_part(cores, count, index);
    return {part.begin(), part.end()};
  }
  const std::size_t position = index % cores.size();
  const std::size_t sharers = (count - position + cores.size() - 1) / cores.size();
  PlacedCore core = cores[position];
  const std::vector<int> cpus = core.cpus.to_vector();
  const std::size_t groups = std::min(sharers, cpus.size());
  core.cpus = {};
  for (const int cpu : even_part(cpus, groups, index / cores.size() % groups))
    core.cpus.insert(cpu);
  return {core};
}

std::vector<int> nodes_of(const std::vector<PlacedCore>& cores,
                          std::vector<int> PlacedCore::* kind) {
  std::set<int> nodes;
  for (const PlacedCore& core : cores) nodes.insert((core.*kind).begin(), (core.*kind).end());
  return {nodes.begin(), nodes.end()};
}

PlacementState part_of(PlacementState state, int count, int index) {
  if (count < 1 || count > limits::cpus) {
    refuse("a placement splits into 1 to {} parts, not {}", limits::cpus, count);
  }
  if (index < 0 || index >= count) refuse("there is no part {} of {}", index, count);
  Placement& part = state.value;
  if (state.cores.empty()) state.cores = placed_cores(live_topology()->topology(), part.cpus);
  if (state.cores.empty()) refuse("the placement has none of this machine's CPUs");
  if (state.rank_cpus.empty()) state.rank_cpus = part.cpus;

  state.cores = cores_of_part(state.cores, count, index);
  part.cpus = {};
  for (const PlacedCore& core : state.cores) part.cpus |= core.cpus;
  part.cores = count_of(state.cores);
  part.numa = nodes_of(state.cores, &PlacedCore::numa);
  part.memory_nodes = nodes_of(state.cores, &PlacedCore::memory_nodes);
  part.hbm_nodes = nodes_of(state.cores, &PlacedCore::hbm_nodes);
  part.findings.clear();
  if (state.node) state.node->plan.ranks.at(part.local_rank) = part;
  return state;
}

}  // namespace

std::vector<PlacedCore> placed_cores(const Topology& topology, const CpuSet& cpus) {
  std::vector<PlacedCore> cores;
  for (const int index : topology.cores_of(cpus)) {
    const CpuSet held = topology.cores()[index].cpus & cpus;
    cores.push_back(
        {held, topology.numa_of(held), topology.memory_of(held), topology.hbm_of(held)});
  }
  return cores;
}

}  // namespace rankfit::c

int rankfit_split(const rankfit_placement* placement, int count, int index,
                  rankfit_placement** part) {
  using namespace rankfit::c;
  return make_handle(part, [&] {
    return RankfitPlacement(part_of(usable(placement, "placement to split").state, count, index));
  });
}
