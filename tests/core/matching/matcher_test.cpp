#include "core/matching/matcher.hpp"

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(matcher)

namespace {

CostTable random_costs(Dice& dice, int groups, int devices) {
  CostTable costs(groups, devices);
  const int odds_of_forbidden = dice.between(2, 12);
  for (int group = 0; group < groups; ++group) {
    for (int& cost : costs.row(group))
      cost = dice.one_in(odds_of_forbidden) ? CostTable::forbidden : dice.between(0, 3);
  }
  return costs;
}

/// Tries every way for each rank to take a device, or none.
MatchScore by_brute_force(const CostTable& costs, const std::vector<int>& group_of, int count) {
  MatchScore best{.unplaced = count};
  std::vector<int> choice(group_of.size(), 0);
  while (next_combination(choice, std::vector(choice.size(), costs.devices() + 1))) {
    std::vector<Allotment> allotments;
    for (std::size_t rank = 0; rank < choice.size(); ++rank) {
      const int device = choice[rank] - 1;
      if (device >= 0 && costs.row(group_of[rank])[device] != CostTable::forbidden)
        allotments.push_back({group_of[rank], device, 1});
    }
    if (std::ssize(allotments) <= count) best = std::min(best, score(costs, allotments, count));
  }
  return best;
}

/// Whether ranks could be passed round a cycle, or along a chain, for a better score.
bool can_be_improved(const CostTable& costs, const Classes& ranks,
                     const std::vector<int>& device_of, std::vector<int> loads) {
  constexpr std::int64_t far = std::int64_t{1} << 50;
  const int devices = costs.devices();
  std::vector step(devices, std::vector(devices, far));
  for (std::size_t rank = 0; rank < device_of.size(); ++rank) {
    const int from = device_of[rank];
    if (from < 0) continue;
    ++loads[from];
    const auto row = costs.row(ranks.of[rank]);
    for (int to = 0; to < devices; ++to) {
      if (row[to] != CostTable::forbidden)
        step[from][to] = std::min<std::int64_t>(step[from][to], row[to] - row[from]);
    }
  }
  for (int via = 0; via < devices; ++via) {
    for (auto& from : step) {
      for (int to = 0; to < devices; ++to) {
        if (from[via] < far && step[via][to] < far)
          from[to] = std::min(from[to], from[via] + step[via][to]);
      }
    }
  }
  for (int from = 0; from < devices; ++from) {
    for (int to = 0; to < devices; ++to) {
      const int gain = from == to ? 0 : loads[from] - loads[to] - 1;
      if (step[from][to] < far && (gain > 0 || (gain == 0 && step[from][to] < 0))) return true;
    }
  }
  return false;
}

}  // namespace

BOOST_AUTO_TEST_CASE(equals_brute_force_when_only_some_of_the_supply_is_wanted) {
  Dice dice(1);
  for (int trial = 0; trial < 300; ++trial) {
    const CostTable costs = random_costs(dice, dice.between(1, 4), dice.between(1, 3));
    std::vector<int> supply(costs.groups(), 0);
    std::vector<int> group_of(dice.between(1, 5));
    for (int& group : group_of) ++supply[group = dice.between(0, costs.groups() - 1)];
    const int count = dice.between(1, static_cast<int>(group_of.size()));

    const std::vector<Allotment> allotments = match({costs, supply, count}).allotments;
    for (const Allotment& allotment : allotments)
      BOOST_REQUIRE((supply[allotment.group] -= allotment.ranks) >= 0);
    BOOST_REQUIRE_MESSAGE(score(costs, allotments, count) == by_brute_force(costs, group_of, count),
                          "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(no_exchange_improves_a_large_assignment) {
  Dice dice(2);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<int> keys(dice.between(1, 400));
    const int kinds = dice.between(1, 12);
    for (int& key : keys) key = dice.between(0, kinds) * dice.between(0, kinds) / kinds;
    const Classes ranks = classify(
        static_cast<int>(keys.size()), [&](int rank) { return keys[rank]; },
        [&](int a, int b) { return keys[a] == keys[b]; });
    CostTable costs = random_costs(dice, ranks.count(), dice.between(1, 10));
    for (int group = 0; group < costs.groups() && trial % 2 == 0; ++group) {
      for (int& cost : costs.row(group)) cost = dice.one_in(2) ? CostTable::forbidden : cost;
    }
    std::vector<int> loads(costs.devices(), 0);
    for (int& load : loads) load = trial % 3 == 0 ? dice.between(0, 30) : 0;

    const std::vector<int> device_of = assign(costs, ranks, loads);
    for (std::size_t rank = 0; rank < keys.size(); ++rank) {
      const auto row = costs.row(ranks.of[rank]);
      BOOST_REQUIRE(device_of[rank] < 0 ? std::ranges::min(row) == CostTable::forbidden
                                        : row[device_of[rank]] != CostTable::forbidden);
    }
    BOOST_REQUIRE_MESSAGE(!can_be_improved(costs, ranks, device_of, loads), "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(classes_survive_growth_and_colliding_hashes) {
  const Classes classes = classify(
      3000, [](int item) { return item % 500 / 2; },
      [](int a, int b) { return a % 500 == b % 500; });
  BOOST_TEST(classes.size == std::vector(500, 6));
  for (int item = 0; item < 3000; ++item) BOOST_REQUIRE(classes.of[item] == item % 500);
}

BOOST_AUTO_TEST_SUITE_END()
