#include "core/audit/contention.hpp"

#include <algorithm>
#include <numeric>

#include "core/node/costs.hpp"

namespace rankfit {
namespace {

/// Groups the masks that overlap, directly or through others.
std::vector<std::vector<int>> overlapping(std::span<const CpuSet* const> masks) {
  std::vector<std::pair<CpuSet::Range, int>> ranges;
  for (int mask = 0; mask < std::ssize(masks); ++mask) {
    for (const CpuSet::Range range : masks[mask]->ranges()) ranges.emplace_back(range, mask);
  }
  std::ranges::sort(ranges);
  std::vector<int> leader(masks.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto leader_of = [&](int mask) {
    while (leader[mask] != mask) mask = leader[mask] = leader[leader[mask]];
    return mask;
  };
  int reach = -1;
  for (std::size_t at = 0; at < ranges.size(); ++at) {
    if (ranges[at].first.first <= reach)
      leader[leader_of(ranges[at].second)] = leader_of(ranges[at - 1].second);
    reach = std::max(reach, ranges[at].first.last);
  }
  std::vector<std::vector<int>> groups(masks.size());
  for (int mask = 0; mask < std::ssize(masks); ++mask) groups[leader_of(mask)].push_back(mask);
  return groups;
}

}  // namespace

std::vector<int> contending(std::span<const CpuDemand> demands, int least) {
  const Classes alike = classify(
      static_cast<int>(demands.size()), [&](int index) { return hash_of(*demands[index].mask); },
      [&](int a, int b) { return *demands[a].mask == *demands[b].mask; });
  std::vector<const CpuSet*> masks;
  masks.reserve(alike.first.size());
  for (const int index : alike.first) masks.push_back(demands[index].mask);
  std::vector<std::int64_t> needed(masks.size(), 0);
  for (std::size_t index = 0; index < demands.size(); ++index)
    needed[alike.of[index]] += demands[index].cpus;

  std::vector<bool> is_short(masks.size(), false);
  const auto test = [&](std::span<const int> group, const CpuSet& cpus) {
    std::int64_t total = 0;
    int inside = 0;
    for (const int mask : group) {
      if (!cpus.includes(*masks[mask])) continue;
      total += needed[mask];
      inside += alike.size[mask];
    }
    if (total <= cpus.size() || inside < least) return false;
    for (const int mask : group) is_short[mask] = is_short[mask] || cpus.includes(*masks[mask]);
    return true;
  };
  for (const std::vector<int>& group : overlapping(masks)) {
    CpuSet together;
    for (const int mask : group) together |= *masks[mask];
    if (group.empty() || test(group, together) || group.size() == 1) continue;
    for (const int mask : group) test(group, *masks[mask]);
  }
  std::vector<int> found;
  for (int index = 0; index < std::ssize(demands); ++index) {
    if (is_short[alike.of[index]]) found.push_back(index);
  }
  return found;
}

}  // namespace rankfit
