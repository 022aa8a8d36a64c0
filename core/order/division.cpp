#include "core/order/division.hpp"

#include <algorithm>

namespace rankfit::order {
namespace {

class Divider {
 public:
  Divider(const Traffic& traffic, DivisionEffort effort, Random& random, Arrangement& rank_at,
          Progress progress)
      : traffic_(traffic),
        effort_(effort),
        random_(random),
        bisector_(random),
        rank_at_(rank_at),
        progress_(progress),
        scratch_(traffic.ranks(), -1) {}

  void divide(std::span<const Range> groups) {
    if (groups.size() < 2) return;
    const Range whole{groups.front().first, groups.back().end() - groups.front().first};
    divide(traffic_.among(whole.of(rank_at_), scratch_), groups);
  }

  /// Bisects again each two groups that share a parent and much traffic, while that helps.
  void mend_pairs(const Level& inner, const Level* outer) {
    std::vector<int> changed_in(inner.count(), 0);
    for (int round = 1; round <= effort_.rounds; ++round) {
      const std::vector<Flow> pairs = heavy_pairs(inner, outer);
      const Progress progress = progress_.part(1, 2).part(round - 1, effort_.rounds);
      for (int done = 0; const Flow& pair : pairs) {
        progress.report(done++, static_cast<double>(pairs.size()));
        if (std::max(changed_in[pair.from], changed_in[pair.to]) < round - 1) continue;
        if (improve_pair(inner.groups[pair.from], inner.groups[pair.to]))
          changed_in[pair.from] = changed_in[pair.to] = round;
      }
      if (std::ranges::max(changed_in) < round) break;
    }
  }

 private:
  /// `graph` is the traffic among the ranks now in `groups`.
  void divide(Traffic graph, std::span<const Range> groups) {
    if (graph.pairs() == 0) return;
    const std::size_t left = groups_on_left(groups.size());
    const int first = groups.front().first;
    const int size = groups[left].first - first;
    progress_.part(0, 2).report(first, traffic_.ranks());
    const Cut cut = bisector_.bisect(graph, size, effort_.tries, effort_.from_given);
    const auto ranks = Range{first, graph.ranks()}.of(rank_at_);
    const std::vector<int> before(ranks.begin(), ranks.end());
    const std::vector<int> sorted = by_side(cut, size);
    for (int at = 0; const int vertex : sorted) ranks[at++] = before[vertex];
    Traffic near = left > 1 ? graph.among(std::span(sorted).first(size), scratch_) : Traffic();
    Traffic far = groups.size() - left > 1 ? graph.among(std::span(sorted).subspan(size), scratch_)
                                           : Traffic();
    graph = {};
    divide(std::move(near), groups.first(left));
    divide(std::move(far), groups.subspan(left));
  }

  /// Halves, or whole fifths of 25 and thirds of 9: cuts that a grid may have straight.
  std::size_t groups_on_left(std::size_t groups) {
    if (effort_.in_halves) return groups / 2;
    std::vector<std::size_t> counts{groups / 2};
    for (const std::size_t parts : {3, 5, 7}) {
      if (groups % parts == 0) counts.push_back(groups / parts * (parts / 2));
    }
    return counts[random_.below(counts.size())];
  }

  static std::vector<int> by_side(const Cut& cut, int size) {
    std::vector<int> sorted(cut.side.size());
    std::array next{0, size};
    for (int vertex = 0; const int side : cut.side) sorted[next[side]++] = vertex++;
    return sorted;
  }

  [[nodiscard]] std::vector<Flow> heavy_pairs(const Level& inner, const Level* outer) const {
    std::vector<Flow> pairs;
    const auto parent = [&](int group) {
      return outer != nullptr ? outer->group_of[inner.groups[group].first] : 0;
    };
    const auto siblings = [&](int group) {
      return outer != nullptr ? inner.within(outer->groups[parent(group)]).size()
                              : inner.groups.size();
    };
    traffic_.between(groups_of_ranks(inner, rank_at_), inner.count())
        .for_each_pair([&](int one, int other, std::int64_t bytes) {
          if (parent(one) == parent(other) && siblings(one) > 2)
            pairs.push_back({one, other, bytes});
        });
    std::ranges::stable_sort(pairs, std::greater(), &Flow::bytes);
    // Each group has a few turns, so that dense traffic does not make the work quadratic.
    constexpr int most_turns = 8;
    std::vector<int> turns(inner.count(), 0);
    std::vector<Flow> chosen;
    for (const Flow& pair : pairs) {
      if (std::max(turns[pair.from], turns[pair.to]) >= most_turns) continue;
      ++turns[pair.from];
      ++turns[pair.to];
      chosen.push_back(pair);
    }
    return chosen;
  }

  bool improve_pair(Range one, Range other) {
    std::vector<int> ranks;
    ranks.reserve(one.size + other.size);
    for (const Range group : {one, other})
      ranks.insert(ranks.end(), group.of(rank_at_).begin(), group.of(rank_at_).end());
    const Traffic graph = traffic_.among(ranks, scratch_);
    std::int64_t before = 0;
    for (int vertex = 0; vertex < one.size; ++vertex) {
      for (const Edge& edge : graph.edges(vertex)) before += edge.peer < one.size ? 0 : edge.bytes;
    }
    const Cut cut = bisector_.bisect(graph, one.size, 1, true);
    if (cut.bytes >= before) return false;
    std::array next{one.first, other.first};
    for (int vertex = 0; const int side : cut.side) rank_at_[next[side]++] = ranks[vertex++];
    return true;
  }

  const Traffic& traffic_;
  DivisionEffort effort_;
  Random& random_;
  Bisector bisector_;
  Arrangement& rank_at_;
  Progress progress_;
  std::vector<int> scratch_;
};

}  // namespace

void divide(const Traffic& traffic, const Level& inner, const Level* outer, DivisionEffort effort,
            Random& random, Arrangement& rank_at, Progress progress) {
  Divider divider(traffic, effort, random, rank_at, progress);
  if (outer == nullptr) {
    divider.divide(inner.groups);
  } else {
    for (const Range group : outer->groups) divider.divide(inner.within(group));
  }
  divider.mend_pairs(inner, outer);
}

}  // namespace rankfit::order
