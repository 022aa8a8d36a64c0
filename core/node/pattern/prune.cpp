#include "core/node/pattern/prune.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>

namespace rankfit {
namespace {

/// Shares `total` out as evenly as the `caps` allow. The first ones get what does not divide.
std::vector<int> even_parts(const std::vector<std::int64_t>& caps, int total) {
  const auto filled_to = [&](std::int64_t level) {
    return std::accumulate(
        caps.begin(), caps.end(), std::int64_t{0},
        [&](std::int64_t sum, std::int64_t cap) { return sum + std::min(cap, level); });
  };
  int level = 0;
  for (int high = total; level < high;) {
    const int middle = (level + high + 1) / 2;
    if (filled_to(middle) <= total) {
      level = middle;
    } else {
      high = middle - 1;
    }
  }
  std::int64_t spare = total - filled_to(level);
  std::vector<int> parts;
  parts.reserve(caps.size());
  for (const std::int64_t cap : caps)
    parts.push_back(cap <= level ? static_cast<int>(cap) : level + (spare-- > 0 ? 1 : 0));
  return parts;
}

struct Pruner {
  std::span<const CpuSet> inner;
  std::span<int> counts;

  /// Without a level, each member is a branch of its own.
  [[nodiscard]] std::map<int, std::vector<int>> branches(const std::vector<int>& members,
                                                         const ObjectIndex* level) const {
    std::map<int, std::vector<int>> by_object;
    for (const int member : members)
      by_object[level != nullptr ? level->holding(inner[member].first()) : member].push_back(
          member);
    return by_object;
  }

  void keep(const std::vector<int>& members, int total, std::span<const ObjectIndex> levels) const {
    if (members.size() == 1) {
      counts[members.front()] = std::min(counts[members.front()], total);
      return;
    }
    const auto children = branches(members, levels.empty() ? nullptr : &levels.front());
    std::vector<std::int64_t> caps;
    for (const auto& [object, child] : children) {
      std::int64_t& cap = caps.emplace_back(0);
      for (const int member : child) cap += counts[member];
    }
    const std::vector<int> parts = even_parts(caps, total);
    auto part = parts.begin();
    for (const auto& [object, child] : children)
      keep(child, *part++, levels.subspan(levels.empty() ? 0 : 1));
  }
};

}  // namespace

void prune(std::span<const CpuSet> inner, std::span<int> counts, const ObjectIndex& outer,
           int limit, std::span<const ObjectIndex> tree) {
  const Pruner pruner{inner, counts};
  std::vector<int> all(inner.size());
  std::iota(all.begin(), all.end(), 0);
  for (const auto& [object, members] : pruner.branches(all, &outer)) {
    if (object >= 0) pruner.keep(members, limit, tree);
  }
}

}  // namespace rankfit
