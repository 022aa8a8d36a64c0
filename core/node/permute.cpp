#include "core/node/permute.hpp"

#include <algorithm>
#include <utility>

#include "core/matching/matcher.hpp"

namespace rankfit {

bool suits(const Binding& binding, const NodeGpus& gpus, const RankList& ranks, int local) {
  const CpuSet& cpuset = ranks[local].process.allowed;
  return (cpuset.empty() || cpuset.includes(binding.cpus)) &&
         std::ssize(binding.gpus) == gpus.view_of(local).count &&
         std::ranges::all_of(binding.gpus, [&](int gpu) { return gpus.ordinal(local, gpu) >= 0; });
}

std::optional<std::vector<Binding>> permute_to_suit(const NodeGpus& gpus, const RankList& ranks,
                                                    std::vector<Binding> bindings) {
  const int count = ranks.size();
  int in_order = 0;
  while (in_order < count && suits(bindings[in_order], gpus, ranks, in_order)) ++in_order;
  if (in_order == count) return bindings;

  const Classes alike = classify(
      count, [&](int rank) { return gpus.view_index[rank]; },
      [&](int a, int b) {
        return gpus.view_index[a] == gpus.view_index[b] &&
               ranks[a].process.allowed == ranks[b].process.allowed &&
               ranks[a].request.cores == ranks[b].request.cores;
      });
  CostTable costs(alike.count(), count);
  for (int group = 0; group < alike.count(); ++group) {
    for (int index = 0; index < count; ++index) {
      if (!suits(bindings[index], gpus, ranks, alike.first[group])) continue;
      // A rank that asks for its own number of cores must keep the binding that has them.
      const bool same_request =
          ranks[index].request.cores == ranks[alike.first[group]].request.cores;
      if (same_request) costs.row(group)[index] = 0;
    }
  }
  std::vector<Binding> by_rank;
  for (const int index : assign(costs, alike)) {
    if (index < 0 || bindings[index].cpus.empty()) return std::nullopt;
    by_rank.push_back(std::exchange(bindings[index], {}));
  }
  return by_rank;
}

}  // namespace rankfit
