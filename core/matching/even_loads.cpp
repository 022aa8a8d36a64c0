// A device's level is the lowest cap on all loads at which a maximum matching leaves nothing more
// for it. Its load is then the level or one less; docs/architecture.md has the argument.

#include "core/matching/even_loads.hpp"

#include <algorithm>
#include <numeric>

namespace rankfit {
namespace {

class LevelSearch {
 public:
  LevelSearch(const MatchProblem& problem, const Classes& devices, int count, bool allows_all)
      : problem_(problem), devices_(devices), levels_(devices.count()) {
    const auto total =
        std::accumulate(problem.loads.begin(), problem.loads.end(), std::int64_t{count});
    even_level_ = static_cast<int>((total - 1) / problem.costs.devices()) + 1;
    std::vector<int> all(devices.count());
    std::iota(all.begin(), all.end(), 0);
    if (allows_all && problem.loads.empty()) {
      bisect(all, even_level_ - 1, even_level_);
    } else {
      bisect(all, -1, static_cast<int>(total));
    }
  }

  [[nodiscard]] std::vector<LoadRange> ranges() const {
    std::vector<LoadRange> ranges;
    ranges.reserve(levels_.size());
    for (int kind = 0; const int level : levels_) {
      const int tier = problem_.tier.empty() ? 0 : problem_.tier[devices_.first[kind]];
      ranges.push_back({room_below(level - 1, kind), room_below(level, kind),
                        level * MatchProblem::most_preferences + tier});
      ++kind;
    }
    return ranges;
  }

 private:
  [[nodiscard]] int room_below(int level, int kind) const {
    return std::max(0, level - (problem_.loads.empty() ? 0 : problem_.loads[devices_.first[kind]]));
  }

  /// The levels of `kinds` are above `low`, and at most `high`.
  void bisect(std::span<int> kinds, int low, int high) {
    if (kinds.empty() || low + 1 >= high) {
      for (const int kind : kinds) levels_[kind] = high;
      return;
    }
    int cap = std::midpoint(low, high);
    for (const int likely : {even_level_ + 1, even_level_ - 1, even_level_}) {
      if (low < likely && likely < high) cap = likely;
    }
    std::vector<LoadRange> capped(levels_.size());
    for (int kind = 0; kind < std::ssize(capped); ++kind) capped[kind].most = room_below(cap, kind);
    const std::vector<bool> is_above =
        MatchingNetwork(problem_, devices_, capped, MatchingNetwork::Costs::ignored)
            .could_take_more();
    const auto above = std::ranges::partition(kinds, [&](int kind) { return !is_above[kind]; });
    bisect({kinds.begin(), above.begin()}, low, cap);
    bisect(above, cap, high);
  }

  const MatchProblem& problem_;
  const Classes& devices_;
  std::vector<int> levels_;
  int even_level_ = 0;
};

}  // namespace

std::vector<LoadRange> even_loads(const MatchProblem& problem, const Classes& devices) {
  std::int64_t supply = 0;
  bool allows_all = true;
  for (int group = 0; group < problem.costs.groups(); ++group) {
    const std::span<const int> row = problem.costs.row(group);
    const std::int64_t allowed = std::ssize(row) - std::ranges::count(row, CostTable::forbidden);
    const int each = problem.pair_limit.empty() ? problem.supply[group] : problem.pair_limit[group];
    supply += std::min<std::int64_t>(problem.supply[group], allowed * each);
    allows_all = allows_all && (allowed == std::ssize(row) || problem.supply[group] == 0);
  }
  const int count = static_cast<int>(std::min<std::int64_t>(supply, problem.count));
  if (count == 0) return std::vector<LoadRange>(devices.count());

  std::vector<LoadRange> ranges = LevelSearch(problem, devices, count, allows_all).ranges();
  std::int64_t room = 0;
  for (int kind = 0; kind < devices.count(); ++kind)
    room += std::int64_t{ranges[kind].most} * devices.size[kind];
  // With no room to spare every device is full, and saying so saves maximum flows.
  for (LoadRange& range : ranges) range.least = room == count ? range.most : range.least;
  return ranges;
}

}  // namespace rankfit
