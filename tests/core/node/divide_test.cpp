#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(dividing)

namespace {

/// The first GPU is on the second socket.
Topology crossed() { return Topology(with_gpus(machine_of({.packages = 2}), {1, 0})); }

}  // namespace

BOOST_AUTO_TEST_CASE(unbound_ranks_get_the_automatic_plan) {
  const Topology machine = testing::preset("frontier");
  BOOST_TEST(cpus_of(decided(machine, std::vector(8, rank_on(machine, machine.cpus())),
                             CpuPolicy::divide)) == cpus_of(plan(machine, 8)));
}

BOOST_AUTO_TEST_CASE(only_the_cpus_that_ranks_hold_are_used_unless_widened) {
  const Topology machine = crossed();
  const std::vector ranks{rank_on(machine, {0}), rank_on(machine, {4})};
  BOOST_TEST(cpus_of(decided(machine, ranks, CpuPolicy::divide)) == "4 0");
  BOOST_TEST(cpus_of(decided(machine, ranks, CpuPolicy::widen)) == "4-7 0-3");
}

BOOST_AUTO_TEST_CASE(a_rank_with_one_visible_gpu_moves_to_it) {
  const Topology machine = crossed();
  const Plan node = decided(
      machine, {rank_on(machine, machine.cpus(), {{1}}), rank_on(machine, machine.cpus(), {{0}})},
      CpuPolicy::divide);
  BOOST_TEST(cpus_of(node) == "0-3 4-7");
  BOOST_TEST(buses_of(node) == "2 1");
  BOOST_TEST(node.ranks[0].gpus[0].ordinal == 0);
}

BOOST_AUTO_TEST_CASE(a_rank_that_sees_no_gpu_gets_cores_and_none) {
  const Topology machine = crossed();
  const Plan node = decided(machine,
                            {rank_on(machine, machine.cpus(), std::vector<int>()),
                             rank_on(machine, machine.cpus(), {{0}})},
                            CpuPolicy::divide);
  BOOST_TEST(buses_of(node) == "- 1");
  BOOST_TEST(cpus_of(node) == "0-3 4-7");
  BOOST_TEST(!finding(node, "gpu-none").empty());
}

BOOST_AUTO_TEST_CASE(a_cpuset_holds_even_against_locality) {
  const Topology machine = crossed();
  std::vector ranks{rank_on(machine, {0, 1, 2, 3}, {{0}}), rank_on(machine, {4, 5, 6, 7}, {{1}})};
  for (RankFacts& rank : ranks) rank.process.allowed = rank.process.cpus;
  BOOST_TEST(cpus_of(decided(machine, ranks, CpuPolicy::widen)) == "0-3 4-7");
  BOOST_TEST(fails_with(ErrorKind::input, "outside its cpuset", [&] {
    decided(machine, ranks, CpuPolicy::divide, {.map_by = "ppr:2:socket"});
  }));
}

BOOST_AUTO_TEST_CASE(disjoint_masks_keep_their_size_unless_cores_are_counted) {
  const Topology machine = testing::preset("juwels-booster");
  std::vector<RankFacts> ranks;
  for (const char* mask : {"0-11", "12-23", "24-35", "36-47"})
    ranks.push_back(rank_on(machine, CpuSet::parse(mask)));
  BOOST_TEST(cpus_of(decided(machine, ranks, CpuPolicy::divide)) == "12-23 0-11 36-47 24-35");
  BOOST_TEST(cpus_of(decided(machine, ranks, CpuPolicy::divide, {.cores_per_rank = 6})) ==
             "18-23 6-11 42-47 30-35");
}

BOOST_AUTO_TEST_CASE(a_pattern_over_gpus_follows_what_each_rank_sees) {
  const Topology machine = crossed();
  const std::vector ranks{rank_on(machine, machine.cpus(), {{1}}),
                          rank_on(machine, machine.cpus(), {{0}})};
  BOOST_TEST(cpus_of(decided(machine, ranks, CpuPolicy::divide, {.map_by = "ppr:1:gpu"})) ==
             "0-3 4-7");
}

BOOST_AUTO_TEST_CASE(a_count_of_cores_that_a_cpuset_lacks_is_refused) {
  const Topology machine = crossed();
  std::vector ranks{rank_on(machine, {0}), rank_on(machine, machine.cpus())};
  ranks[0].process.allowed = {0};
  BOOST_TEST(fails_with(ErrorKind::input, "lower cores_per_rank", [&] {
    decided(machine, ranks, CpuPolicy::widen, {.cores_per_rank = 2, .oversubscribe = true});
  }));
}

BOOST_AUTO_TEST_CASE(uneven_masks_that_are_local_already_stay_so) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {0, 0, 1, 1}));
  const Plan node = decided(
      machine, {rank_on(machine, {0, 1, 2, 3}), rank_on(machine, {4, 5}), rank_on(machine, {6, 7})},
      CpuPolicy::divide);
  BOOST_TEST(finding(node, "gpu-remote").empty());
}

BOOST_AUTO_TEST_CASE(a_lone_unbound_rank_goes_to_its_gpu) {
  const Topology machine = crossed();
  BOOST_TEST(cpus_of(decided(machine, {rank_on(machine, machine.cpus())}, CpuPolicy::divide)) ==
             "4-7");
}

BOOST_AUTO_TEST_SUITE_END()
