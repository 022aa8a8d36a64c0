#include "benchmarks/matcher/contenders.hpp"

#include <algorithm>
#include <numeric>

#include "benchmarks/matcher/lemon_flow.hpp"

namespace rankfit::benchmarks {
namespace {

Classes grouped_ranks(const Problem& problem) {
  const std::uint64_t* nodes = problem.nodes_of_rank.data();
  return classify(
      problem.ranks(), [nodes](int rank) { return nodes[rank]; },
      [nodes](int a, int b) { return nodes[a] == nodes[b]; });
}

Classes singletons(int count) {
  std::vector<int> each(count);
  std::iota(each.begin(), each.end(), 0);
  return {each, each, std::vector(count, 1)};
}

Assignment by_lemon(const CostTable& costs, const Classes& ranks, const Classes& gpus) {
  const int hub = ranks.count();
  std::vector<int> supplies = ranks.size;
  supplies.push_back(0);
  for (const int size : gpus.size)
    supplies.push_back(-size * static_cast<int>(ranks.of.size() / gpus.of.size()));
  std::vector<std::pair<int, int>> arcs;
  std::vector<long long> prices;
  const auto add_arc = [&](int from, int to, int price) {
    arcs.emplace_back(from, to);
    prices.push_back(price);
  };
  for (int group = 0; group < ranks.count(); ++group) {
    const std::span<const int> row = costs.row(group);
    const int dearest = std::ranges::max(row);
    for (int kind = 0; kind < gpus.count(); ++kind) {
      if (const int price = row[gpus.first[kind]]; price < dearest)
        add_arc(group, hub + 1 + kind, price);
    }
    add_arc(group, hub, dearest);
  }
  const std::size_t outlets = arcs.size();
  for (int kind = 0; kind < gpus.count(); ++kind) add_arc(hub, hub + 1 + kind, 0);

  std::vector<int> flows = lemon_flow(supplies, arcs, prices);
  std::vector<Allotment> allotments;
  for (std::size_t arc = 0, outlet = outlets; arc < outlets; ++arc) {
    while (flows[arc] > 0) {
      const bool through_hub = arcs[arc].second == hub;
      while (through_hub && flows[outlet] == 0) ++outlet;
      const std::size_t last = through_hub ? outlet : arc;
      const int amount = std::min(flows[arc], flows[last]);
      allotments.push_back({arcs[arc].first, arcs[last].second - hub - 1, amount});
      flows[arc] -= amount;
      if (through_hub) flows[outlet] -= amount;
    }
  }
  return deal(std::move(allotments), ranks, gpus);
}

}  // namespace

Assignment by_rankfit(const Problem& problem) {
  const Classes ranks = grouped_ranks(problem);
  return assign(problem.costs_for(ranks.first), ranks);
}

Assignment by_lemon_per_rank(const Problem& problem) {
  const Classes ranks = singletons(problem.ranks());
  return by_lemon(problem.costs_for(ranks.first), ranks, singletons(problem.gpus()));
}

Assignment by_lemon_grouped(const Problem& problem) {
  const Classes ranks = grouped_ranks(problem);
  const CostTable costs = problem.costs_for(ranks.first);
  return by_lemon(costs, ranks, alike_devices(costs));
}

}  // namespace rankfit::benchmarks
