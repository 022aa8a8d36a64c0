#include <algorithm>
#include <map>

#include "core/node/cpus/region_matcher.hpp"

namespace rankfit {
namespace {

/// The shares of one batch of ranks as the leaves of a tree, with the number of ranks for each.
struct OverlappingShares {
  RegionTree tree;
  std::vector<int> ranks_in;
};

OverlappingShares shares_at(const Units& units, const std::map<std::size_t, int>& ranks_by_start,
                            int size) {
  OverlappingShares shares{{.leaves = static_cast<int>(ranks_by_start.size())}};
  for (const auto& [start, ranks] : ranks_by_start) {
    Region& region = shares.tree.regions.emplace_back(Region{.units = {units[start]}});
    for (int offset = 0; offset < size; ++offset)
      region.cpus |= units[(start + offset) % units.size()].cpus;
    shares.ranks_in.push_back(ranks);
  }
  return shares;
}

}  // namespace

// Shares are laid end to end and wrap round, so no core has two ranks more than another. Single
// threads are spaced evenly instead, so that neighbouring ranks share one.
std::optional<std::vector<Binding>> plan_oversubscribed(const CpuProblem& problem) {
  const bool by_threads = std::ranges::max(problem.cores) == CpuProblem::flexible;
  const Units units =
      units_of(problem.topology, problem.pool, by_threads ? Grain::threads : Grain::cores);
  std::map<int, std::vector<int>, std::greater<>> batches;
  for (int rank = 0; rank < problem.ranks(); ++rank) batches[problem.cores[rank]].push_back(rank);

  const GpuOptions options(problem);
  std::vector<Binding> bindings(problem.ranks());
  std::size_t next = 0;
  for (const auto& [cores, ranks] : batches) {
    const int size = std::max(1, cores);
    std::map<std::size_t, int> ranks_by_start;
    for (std::size_t index = 0; index < ranks.size(); ++index, next += size)
      ++ranks_by_start[by_threads ? index * units.size() / ranks.size() : next % units.size()];
    const auto [tree, ranks_in] = shares_at(units, ranks_by_start, size);
    const auto matched = RegionMatcher(problem, options, tree, ranks).match(ranks_in, 1);
    if (!matched) return std::nullopt;
    for (std::size_t at = 0; at < ranks.size(); ++at) {
      const auto [option, region] = matched->choices[at];
      bindings[ranks[at]] = {tree.regions[region].cpus, options.all()[option].gpus};
    }
  }
  return bindings;
}

}  // namespace rankfit
