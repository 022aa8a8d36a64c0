#include "core/node/gpus/gpu_pick.hpp"

#include <algorithm>
#include <numeric>

#include "core/matching/matcher.hpp"
#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_sets.hpp"
#include "core/node/gpus/gpu_tree.hpp"

namespace rankfit {
namespace {

/// Each GPU's position when they are taken in the order that the ranks list them.
std::vector<int> listed_positions(const NodeGpus& node) {
  std::vector<int> position(node.gpus.size(), -1);
  int next = 0;
  for (const GpuView& view : node.views) {
    for (const int gpu : view.usable) {
      if (position[gpu] < 0) position[gpu] = next++;
    }
  }
  return position;
}

Classes alike_for_gpus(const NodeGpus& node, std::span<const Binding> bindings) {
  return classify(
      static_cast<int>(bindings.size()),
      [&](int rank) { return hash_in(hash_of(bindings[rank].cpus), node.view_index[rank]); },
      [&](int a, int b) {
        return node.view_index[a] == node.view_index[b] && bindings[a].cpus == bindings[b].cpus;
      });
}

CostTable distance_table(const Topology& topology, const NodeGpus& node,
                         std::span<const Binding> bindings, const Classes& ranks,
                         std::span<const int> column_of) {
  CostTable costs(ranks.count(), static_cast<int>(node.gpus.size()));
  for (int group = 0; group < ranks.count(); ++group) {
    const CpuSet& cpus = bindings[ranks.first[group]].cpus;
    for (const int gpu : node.view_of(ranks.first[group]).usable) {
      const PciLocation& location = node.gpus[gpu].location;
      costs.row(group)[column_of[gpu]] =
          cost_of(topology.distance(cpus, location)) + tie_cost(cpus, location);
    }
  }
  return costs;
}

/// With the sum of the tiers that the ranks take.
std::pair<MatchScore, std::int64_t> score_of(const CostTable& costs, const Classes& ranks,
                                             std::span<const int> tiers,
                                             std::span<const int> columns) {
  std::vector<Allotment> allotments;
  allotments.reserve(columns.size());
  std::int64_t tier_sum = 0;
  for (std::size_t rank = 0; rank < columns.size(); ++rank) {
    if (columns[rank] < 0) continue;
    allotments.push_back({ranks.of[rank], columns[rank], 1});
    if (!tiers.empty()) tier_sum += tiers[columns[rank]];
  }
  return {score(costs, allotments, static_cast<int>(columns.size())), tier_sum};
}

/// The table's columns are the GPUs in the order that ranks list them, so that GPUs which nothing
/// tells apart are dealt in that order.
void pick_one_each(const Topology& topology, const NodeGpus& node, const Classes& ranks,
                   std::span<Binding> bindings) {
  const std::vector<int> column_of = listed_positions(node);
  const CostTable costs = distance_table(topology, node, bindings, ranks, column_of);
  const std::vector<int> tier_of_gpu = mig_tiers(node.gpus);
  std::vector<int> tiers(tier_of_gpu.size());
  for (std::size_t gpu = 0; gpu < tiers.size(); ++gpu) tiers[column_of[gpu]] = tier_of_gpu[gpu];
  std::vector<int> columns = assign(costs, ranks, {}, tiers);

  // Programs take "local rank modulo GPUs" by themselves. That wins a tie, so that rankfit changes
  // nothing for no gain.
  std::vector<int> modulo(bindings.size(), -1);
  for (std::size_t rank = 0; rank < bindings.size(); ++rank) {
    const std::vector<int>& usable = node.view_of(rank).usable;
    if (!usable.empty()) modulo[rank] = column_of[usable[rank % usable.size()]];
  }
  if (score_of(costs, ranks, tiers, modulo) == score_of(costs, ranks, tiers, columns))
    columns = modulo;

  std::vector<int> gpu_of(column_of.size());
  for (int gpu = 0; gpu < std::ssize(column_of); ++gpu) gpu_of[column_of[gpu]] = gpu;
  for (std::size_t rank = 0; rank < bindings.size(); ++rank)
    bindings[rank].gpus = columns[rank] < 0 ? GpuSet() : GpuSet{gpu_of[columns[rank]]};
}

}  // namespace

void pick_gpus(const Topology& topology, const NodeGpus& node, std::span<Binding> bindings,
               CpusAre cpus) {
  if (node.gpus.empty()) {
    for (Binding& binding : bindings) binding.gpus.clear();
    return;
  }
  const Classes ranks = alike_for_gpus(node, bindings);
  const bool one_each = std::ranges::max(node.views, {}, &GpuView::count).count <= 1;
  if (one_each && cpus == CpusAre::kept) return pick_one_each(topology, node, ranks, bindings);

  std::vector<int> in_pci_order(node.gpus.size());
  std::iota(in_pci_order.begin(), in_pci_order.end(), 0);
  GpuSetProblem problem{.ranks = ranks,
                        .costs = distance_table(topology, node, bindings, ranks, in_pci_order),
                        .positions = cpus == CpusAre::kept ? listed_positions(node)
                                                           : spread_positions(topology, node.gpus),
                        .distance_first = one_each || cpus == CpusAre::kept,
                        .tiers = mig_tiers(node.gpus)};
  for (const int rank : ranks.first) problem.set_size.push_back(node.view_of(rank).count);
  std::vector<GpuSet> sets = choose_gpu_sets(topology, node.gpus, problem);
  for (std::size_t rank = 0; rank < bindings.size(); ++rank)
    bindings[rank].gpus = std::move(sets[rank]);
}

}  // namespace rankfit
