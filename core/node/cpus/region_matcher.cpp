#include "core/node/cpus/region_matcher.hpp"

#include <algorithm>

#include "core/matching/matcher.hpp"
#include "core/node/costs.hpp"

namespace rankfit {
namespace {

int cost_of_region(const CpuProblem& problem, const Region& region,
                   const GpuOptions::Option& option) {
  const bool is_leaf = !region.units.empty();
  if (const CpuSet* cpuset = option.cpuset;
      cpuset != nullptr &&
      !(is_leaf ? cpuset->includes(region.cpus) : cpuset->intersects(region.cpus))) {
    return CostTable::forbidden;
  }
  int nearest = option.gpus.empty() ? 0 : CostTable::forbidden;
  for (const int gpu : option.gpus) {
    const PciLocation& device = problem.gpus.gpus[gpu].location;
    const int tie = (device.near_cpus.intersects(region.cpus) ? 0 : 1) +
                    (device.local_cpus.intersects(region.cpus) ? 0 : 1);
    nearest =
        std::min(nearest, cost_of(farthest_distance(problem.topology, region.cpus, device)) + tie);
  }
  if (is_leaf) return nearest;
  // A rank without a GPU also spans a package rather than the whole machine.
  constexpr int spanning = 64;
  return nearest + (region.parent >= 0 || !option.gpus.empty() ? spanning : 2 * spanning);
}

}  // namespace

RegionMatcher::RegionMatcher(const CpuProblem& problem, const GpuOptions& options,
                             const RegionTree& tree, std::vector<int> ranks)
    : options_(options),
      tree_(tree),
      ranks_(std::move(ranks)),
      groups_(classify(
          static_cast<int>(ranks_.size()), [&](int at) { return options.key_of(ranks_[at]); },
          [&](int a, int b) { return options.key_of(ranks_[a]) == options.key_of(ranks_[b]); })),
      open_(groups_.count(), static_cast<int>(options.all().size())),
      distances_(tree.size(), open_.devices()) {
  for (int group = 0; group < groups_.count(); ++group) {
    for (const int option : options.open_to(ranks_[groups_.first[group]]))
      open_.row(group)[option] = 0;
  }
  const bool stay_in_leaves = problem.cores[ranks_.front()] == CpuProblem::flexible;
  for (int region = 0; region < tree.size(); ++region) {
    parents_.push_back(tree.regions[region].parent);
    if (stay_in_leaves && region >= tree.leaves) continue;
    for (int option = 0; option < open_.devices(); ++option)
      distances_.row(region)[option] =
          cost_of_region(problem, tree.regions[region], options.all()[option]);
  }
}

std::optional<RegionMatcher::Result> RegionMatcher::match(std::span<const int> free_units,
                                                          int share) const {
  std::vector<int> room(free_units.begin(), free_units.end());
  for (int& ranks : room) ranks /= share;
  const int count = static_cast<int>(ranks_.size());
  const MatchProblem by_rank{
      .costs = open_, .supply = groups_.size, .count = count, .tier = options_.tiers()};
  Matching matching = rankfit::match({.costs = distances_,
                                      .supply = room,
                                      .count = count,
                                      .parent = parents_,
                                      .preference = options_.preference(),
                                      .partner = &by_rank,
                                      .tier = options_.tiers()});
  int placed = 0;
  std::int64_t cost = 0;
  for (const auto& [region, option, ranks] : matching.allotments) {
    placed += ranks;
    cost += std::int64_t{ranks} * distance_part(distances_.row(region)[option]);
  }
  if (placed < count) return std::nullopt;
  // A move could take the room that a rank outside the leaves counts on.
  if (matching.allotments.back().group < tree_.leaves) balance(matching.allotments, free_units);
  return Result{cost, deal(std::move(matching.allotments), std::move(matching.partner_allotments))};
}

/// The matching does not mind which of two equally near leaves a rank is in. This moves ranks to
/// the less crowded one, or to the earlier one on a tie. No share gets smaller than the smallest.
void RegionMatcher::balance(std::vector<Allotment>& allotments,
                            std::span<const int> free_units) const {
  std::vector<std::int64_t> ranks_in(tree_.leaves, 0);
  for (const Allotment& each : allotments) ranks_in[each.group] += each.ranks;
  const auto gains = [&](int from, int to) {
    return free_units[to] * ranks_in[from] + (to < from ? 1 : 0) >
           free_units[from] * (ranks_in[to] + 1);
  };
  for (bool moved = true; moved;) {
    moved = false;
    for (std::size_t index = 0; index < allotments.size(); ++index) {
      for (int to = 0; to < tree_.leaves && allotments[index].ranks > 0; ++to) {
        const auto [from, option, ranks] = allotments[index];
        if (distances_.row(to)[option] != distances_.row(from)[option]) continue;
        int movers = 0;
        for (; movers < ranks && gains(from, to); ++movers) {
          --ranks_in[from];
          ++ranks_in[to];
        }
        if (movers == 0) continue;
        allotments[index].ranks -= movers;
        allotments.push_back({to, option, movers});
        moved = true;
      }
    }
  }
}

/// The ranks of a group take their options in order, and the ranks of an option its regions.
std::vector<RegionChoice> RegionMatcher::deal(std::vector<Allotment> regions,
                                              std::vector<Allotment> options) const {
  std::ranges::sort(regions, std::greater(), &Allotment::group);
  std::vector<std::vector<int>> regions_of(open_.devices());
  for (const auto& [region, option, ranks] : regions)
    regions_of[option].insert(regions_of[option].end(), ranks, region);
  std::ranges::sort(options, std::greater(), &Allotment::device);
  std::vector<std::vector<int>> options_of(groups_.count());
  for (const auto& [group, option, ranks] : options)
    options_of[group].insert(options_of[group].end(), ranks, option);

  std::vector<RegionChoice> choices;
  choices.reserve(ranks_.size());
  for (const int group : groups_.of) {
    const int option = options_of[group].back();
    choices.push_back({option, regions_of[option].back()});
    options_of[group].pop_back();
    regions_of[option].pop_back();
  }
  return choices;
}

}  // namespace rankfit
