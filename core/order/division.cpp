#include "core/order/division.hpp"

#include <algorithm>
#include <bit>

namespace rankfit::order {
namespace {

/// Tasks that run at the same time own different positions, and read a copy of where the ranks were
/// when they began.
class Divider {
 public:
  Divider(const Traffic& traffic, const Level& inner, const Level* outer,
          const DivisionEffort& effort, Arrangement& rank_at)
      : traffic_(traffic), inner_(inner), outer_(outer), effort_(effort), rank_at_(rank_at) {}

  void divide_all(Random& random, Progress progress) {
    const std::vector<int> position_of = inverse(rank_at_);
    const std::uint64_t seed = random.next();
    effort_.parallel_for(outer_ != nullptr ? outer_->count() : 1, [&](int parent) {
      const Range whole = range_of_parent(parent);
      const std::span<const Range> groups = inner_.within(whole);
      if (groups.size() < 2) return;
      const auto index_of = [&](int rank) { return whole.index_of(position_of[rank]); };
      divide(traffic_.among(whole.of(rank_at_), index_of), groups, {seed, parent}, progress);
    });
  }

  /// Bisects again each two groups that share a parent and much traffic, while that helps.
  void mend_pairs(Random& random, Progress progress) {
    std::vector<int> changed_in(inner_.count(), 0);
    for (int round = 1; round <= effort_.rounds; ++round) {
      const std::vector<std::vector<Flow>> waves = heavy_pairs();
      for (int done = 0; const std::vector<Flow>& pairs : waves) {
        progress.part(round - 1, effort_.rounds).report(done++, static_cast<double>(waves.size()));
        const std::vector<int> position_of = inverse(rank_at_);
        const std::uint64_t seed = random.next();
        effort_.parallel_for(static_cast<int>(pairs.size()), [&](int index) {
          const auto [one, other, bytes] = pairs[index];
          if (std::max(changed_in[one], changed_in[other]) >= round - 1 &&
              improve_pair(inner_.groups[one], inner_.groups[other], position_of, {seed, index}))
            changed_in[one] = changed_in[other] = round;
        });
      }
      if (std::ranges::max(changed_in) < round) break;
    }
  }

 private:
  [[nodiscard]] int parent_of(int group) const {
    return outer_ != nullptr ? outer_->group_of[inner_.groups[group].first] : 0;
  }

  [[nodiscard]] Range range_of_parent(int parent) const {
    return outer_ != nullptr ? outer_->groups[parent] : Range{0, traffic_.ranks()};
  }

  /// `graph` is the traffic among the ranks now in `groups`.
  void divide(Traffic graph, std::span<const Range> groups, Random random, Progress progress) {
    if (graph.pairs() == 0) return;
    const std::size_t left = groups_on_left(groups.size(), random);
    const int first = groups.front().first;
    const int size = groups[left].first - first;
    progress.report(first, traffic_.ranks());
    // A small graph is cut before another thread could wake.
    const ParallelFor parallel_for = graph.ranks() < 256 ? in_sequence : effort_.parallel_for;
    const std::vector<int> sorted =
        by_side(bisect(graph, size, effort_.tries, effort_.from_given, random, parallel_for), size);
    const auto ranks = Range{first, graph.ranks()}.of(rank_at_);
    std::ranges::copy(translated(sorted, ranks), ranks.begin());

    const std::array sides{Range{0, size}, Range{size, graph.ranks() - size}};
    const std::array groups_on{groups.first(left), groups.subspan(left)};
    const std::vector<int> position_of = inverse(sorted);
    std::array<Traffic, 2> parts;
    parallel_for(2, [&](int side) {
      const auto index_of = [&](int vertex) { return sides[side].index_of(position_of[vertex]); };
      if (groups_on[side].size() > 1) parts[side] = graph.among(sides[side].of(sorted), index_of);
    });
    graph = {};
    const std::uint64_t seed = random.next();
    parallel_for(2, [&](int side) {
      divide(std::move(parts[side]), groups_on[side], {seed, side}, progress);
    });
  }

  /// Halves, or whole fifths of 25 and thirds of 9: cuts that a grid may have straight.
  std::size_t groups_on_left(std::size_t groups, Random& random) const {
    if (effort_.in_halves) return groups / 2;
    std::vector<std::size_t> counts{groups / 2};
    for (const std::size_t parts : {3, 5, 7}) {
      if (groups % parts == 0) counts.push_back(groups / parts * (parts / 2));
    }
    return counts[random.below(counts.size())];
  }

  static std::vector<int> by_side(const Cut& cut, int size) {
    std::vector<int> sorted(cut.side.size());
    std::array next{0, size};
    for (int vertex = 0; const int side : cut.side) sorted[next[side]++] = vertex++;
    return sorted;
  }

  /// The pairs of sibling groups with most traffic, in waves that have no group twice.
  [[nodiscard]] std::vector<std::vector<Flow>> heavy_pairs() const {
    std::vector<Flow> pairs;
    traffic_.between(groups_of_ranks(inner_, rank_at_), inner_.count())
        .for_each_pair([&](int one, int other, std::int64_t bytes) {
          const int parent = parent_of(one);
          if (parent == parent_of(other) && inner_.within(range_of_parent(parent)).size() > 2)
            pairs.push_back({one, other, bytes});
        });
    std::ranges::stable_sort(pairs, std::greater(), &Flow::bytes);
    // Each group has a few turns, so that dense traffic does not make the work quadratic.
    constexpr int most_turns = 8;
    std::vector<unsigned> turns(inner_.count(), 0);  // with a bit for each wave
    std::vector<std::vector<Flow>> waves;
    for (const Flow& pair : pairs) {
      if (std::max(std::popcount(turns[pair.from]), std::popcount(turns[pair.to])) >= most_turns)
        continue;
      const int wave = std::countr_one(turns[pair.from] | turns[pair.to]);
      turns[pair.from] |= 1U << wave;
      turns[pair.to] |= 1U << wave;
      if (wave == std::ssize(waves)) waves.emplace_back();
      waves[wave].push_back(pair);
    }
    return waves;
  }

  bool improve_pair(Range one, Range other, std::span<const int> position_of, Random random) {
    std::vector<int> ranks;
    ranks.reserve(one.size + other.size);
    for (const Range group : {one, other})
      ranks.insert(ranks.end(), group.of(rank_at_).begin(), group.of(rank_at_).end());
    const Traffic graph = traffic_.among(ranks, [&](int rank) {
      const int position = position_of[rank];
      return other.contains(position) ? one.size + other.index_of(position)
                                      : one.index_of(position);
    });
    std::int64_t before = 0;
    for (int vertex = 0; vertex < one.size; ++vertex) {
      for (const Edge& edge : graph.edges(vertex)) before += edge.peer < one.size ? 0 : edge.bytes;
    }
    const Cut cut = bisect(graph, one.size, 1, true, random);
    if (cut.bytes >= before) return false;
    std::array next{one.first, other.first};
    for (int vertex = 0; const int side : cut.side) rank_at_[next[side]++] = ranks[vertex++];
    return true;
  }

  const Traffic& traffic_;
  const Level& inner_;
  const Level* outer_;
  const DivisionEffort& effort_;
  Arrangement& rank_at_;
};

}  // namespace

void divide(const Traffic& traffic, const Level& inner, const Level* outer,
            const DivisionEffort& effort, Random& random, Arrangement& rank_at, Progress progress) {
  Divider divider(traffic, inner, outer, effort, rank_at);
  divider.divide_all(random, progress.part(0, 2));
  divider.mend_pairs(random, progress.part(1, 2));
}

}  // namespace rankfit::order
