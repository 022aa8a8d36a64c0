#include "core/node/coupled/single_gpu_ranks.hpp"

#include <algorithm>

#include "core/node/costs.hpp"
#include "core/node/gpus/gpu_tree.hpp"

namespace rankfit {

SingleGpuRanks::SingleGpuRanks(const CpuProblem& problem, std::span<const Binding> bindings)
    : loads_(problem.gpus.gpus.size(), 0),
      positions_(spread_positions(problem.topology, problem.gpus.gpus)),
      tiers_(mig_tiers(problem.gpus.gpus)) {
  const NodeGpus& node = problem.gpus;
  std::vector<int> sight_of_view;
  for (const GpuView& view : node.views) {
    std::vector<bool> sight(node.gpus.size(), false);
    for (const int gpu : view.usable) sight[gpu] = true;
    sight_of_view.push_back(static_cast<int>(std::ranges::find(sights_, sight) - sights_.begin()));
    if (view.count == 1 && sight_of_view.back() == std::ssize(sights_))
      sights_.push_back(std::move(sight));
  }
  for (int rank = 0; rank < problem.ranks(); ++rank) {
    if (node.view_of(rank).count == 1) {
      ranks_.push_back(rank);
      sight_.push_back(sight_of_view[node.view_index[rank]]);
    } else {
      for (const int gpu : bindings[rank].gpus) ++loads_[gpu];
    }
  }
}

Classes SingleGpuRanks::alike(std::span<const int> keys) const {
  return classify(
      size(), [&](int index) { return hash_in(keys[index], sight_[index]); },
      [&](int a, int b) { return keys[a] == keys[b] && sight_[a] == sight_[b]; });
}

/// GPUs that nothing tells apart are dealt in the order of the table's columns.
std::vector<int> SingleGpuRanks::matched_by_position(const CostTable& costs,
                                                     const Classes& groups) const {
  std::vector<int> gpu_at(positions_.size());
  std::vector<int> loads(positions_.size());
  std::vector<int> tiers(tiers_.size());
  for (int gpu = 0; gpu < std::ssize(positions_); ++gpu) {
    gpu_at[positions_[gpu]] = gpu;
    loads[positions_[gpu]] = loads_[gpu];
    if (!tiers.empty()) tiers[positions_[gpu]] = tiers_[gpu];
  }
  std::vector<int> gpus = assign(costs, groups, loads, tiers);
  for (int& gpu : gpus) gpu = gpu_at[gpu];
  return gpus;
}

void rematch_gpus(const CpuProblem& problem, std::span<Binding> bindings) {
  const auto cost_for = [&](const Binding& binding, int gpu) {
    return cost_of(
        farthest_distance(problem.topology, binding.cpus, problem.gpus.gpus[gpu].location));
  };
  const auto could_gain = [&](const Binding& binding) {
    return binding.gpus.size() == 1 && cost_for(binding, binding.gpus.front()) > 0;
  };
  if (std::ranges::none_of(bindings, could_gain)) return;

  const SingleGpuRanks ranks(problem, bindings);
  const auto binding_of = [&](int index) -> Binding& { return bindings[ranks.all()[index]]; };
  std::vector<std::vector<int>> domains;  // which are all that a distance depends on
  for (const int rank : ranks.all()) {
    std::vector<int>& touched = domains.emplace_back();
    for (const int core : problem.topology.cores_of(bindings[rank].cpus)) {
      const Core& each = problem.topology.cores()[core];
      const int key =
          each.domain * static_cast<int>(problem.topology.packages().size()) + each.package;
      if (touched.empty() || touched.back() != key) touched.push_back(key);
    }
  }
  const Classes places = classify(
      ranks.size(), [&](int index) { return hash_of(domains[index]); },
      [&](int a, int b) { return domains[a] == domains[b]; });
  const std::vector<int> gpus = ranks.matched(
      ranks.alike(places.of), [&](int index, int gpu) { return cost_for(binding_of(index), gpu); });
  std::int64_t gain = 0;
  for (int index = 0; index < ranks.size(); ++index) {
    const Binding& binding = binding_of(index);
    gain += cost_for(binding, binding.gpus.front()) - cost_for(binding, gpus[index]);
  }
  for (int index = 0; gain > 0 && index < ranks.size(); ++index)
    binding_of(index).gpus = {gpus[index]};
}

}  // namespace rankfit
