#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(sites)

BOOST_AUTO_TEST_CASE(frontier_and_lumi) {
  PlanOptions options{.reserve = CpuSet::parse("0,8,16,24,32,40,48,56"), .no_smt = true};
  const Plan node = plan(testing::preset("frontier"), 8, options);
  BOOST_TEST(cpus_of(node) == "49-55 57-63 17-23 25-31 1-7 9-15 33-39 41-47");
  BOOST_TEST(to_string(node.ranks[0].gpus[0].id) == "0000:c1:00.0");
  BOOST_TEST(nics_of(node) == "cxi0 cxi0 cxi1 cxi1 cxi2 cxi2 cxi3 cxi3");
  BOOST_TEST(node.findings.empty());
  options.cores_per_rank = 1;
  BOOST_TEST(cpus_of(plan(testing::preset("frontier"), 8, options)) == "49 57 17 25 1 9 33 41");
}

BOOST_AUTO_TEST_CASE(aurora) {
  const Plan node = plan(testing::preset("aurora"), 12, {.reserve = {0, 52}, .no_smt = true});
  BOOST_TEST(cpus_of(node) ==
             "1-8 9-16 17-24 25-32 33-40 41-48 53-60 61-68 69-76 77-84 85-92 93-100");
  for (const Placement& rank : node.ranks) BOOST_TEST(*rank.gpus[0].id.partition == rank.rank % 2);
}

BOOST_AUTO_TEST_CASE(juwels_booster) {
  const Plan node = plan(testing::preset("juwels-booster"));
  BOOST_TEST(cpus_of(node) == "18-23,66-71 6-11,54-59 42-47,90-95 30-35,78-83");
  BOOST_TEST(nics_of(node) == "mlx5_0 mlx5_1 mlx5_2 mlx5_3");
  BOOST_TEST(mentions(finding(node, "idle-cores"),
                      "24 of the node's 48 usable cores idle; cores_per_rank=12"));
}

BOOST_AUTO_TEST_CASE(perlmutter_dgx_and_alps) {
  const auto nodes = [](std::string_view name) {
    return each_rank(plan(testing::preset(name)),
                     [](const Placement& rank) { return std::to_string(rank.numa.at(0)); });
  };
  BOOST_TEST(nodes("perlmutter") == "3 2 1 0");
  BOOST_TEST(nodes("gh200") == "0 1 2 3");
  BOOST_TEST(nodes("dgx-a100") == "3 3 1 1 7 7 5 5");
  BOOST_TEST(nics_of(plan(testing::preset("dgx-a100"))) ==
             "mlx5_0 mlx5_1 mlx5_2 mlx5_3 mlx5_6 mlx5_7 mlx5_8 mlx5_9");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(plans)

namespace {

std::vector<int> shares_of(const Plan& node) {
  std::vector<int> sizes(node.ranks.size());
  std::ranges::transform(node.ranks, sizes.begin(),
                         [](const Placement& rank) { return rank.cpus.size(); });
  std::ranges::sort(sizes);
  return sizes;
}

}  // namespace

BOOST_AUTO_TEST_CASE(shares_follow_l3_boundaries_unless_that_shrinks_them) {
  const Topology machine(machine_of({.l3 = 2, .cores = 7}));
  BOOST_TEST(cpus_of(plan(machine, 4)) == "0-2 3-5 7-9 10-12");
  BOOST_TEST(cpus_of(plan(machine, 3)) == "0-3 4-7 8-11");
}

BOOST_AUTO_TEST_CASE(shares_start_from_the_gpus_own_l3_or_go_in_order) {
  MachineFacts facts = with_gpus(machine_of({.l3 = 2}), {0, 0});
  BOOST_TEST(cpus_of(plan(Topology(facts), 2, {.cores_per_rank = 1})) == "0 4");
  facts.gpus[0].location.near_cpus = facts.l3_caches[1];
  facts.gpus[1].location.near_cpus = facts.l3_caches[0];
  BOOST_TEST(cpus_of(plan(Topology(facts), 2)) == "4-7 0-3");
  BOOST_TEST(cpus_of(plan(Topology(facts), 1, {.gpus = {facts.gpus[0].id}, .cores_per_rank = 6})) ==
             "2-7");
}

BOOST_AUTO_TEST_CASE(without_gpus_few_ranks_span_numa_nodes_and_more_do_not) {
  const Topology machine(machine_of({.packages = 2, .numa = 2}));
  BOOST_TEST(cpus_of(plan(machine)) == "0-3 4-7 8-11 12-15");
  BOOST_TEST(cpus_of(plan(machine, 2)) == "0-7 8-15");
  BOOST_TEST(!finding(plan(machine, 2), "spans-numa").empty());
  BOOST_TEST(shares_of(plan(machine, 5)) == std::vector({2, 2, 4, 4, 4}));
}

BOOST_AUTO_TEST_CASE(gpus_on_one_socket_keep_their_ranks_local_while_cores_last) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {1, 1}));
  BOOST_TEST(cpus_of(plan(machine, 4)) == "4 5 6 7");
  const Plan crowded = plan(machine, 6);
  BOOST_TEST(crowded.findings.at(0).code == "gpu-remote");
  BOOST_TEST(crowded.findings.at(0).ranks.size() == 2U);
  BOOST_TEST(
      mentions(finding(plan(machine, 1), "idle-gpus"), "2 ranks a node, or gpus_per_rank=2"));
}

BOOST_AUTO_TEST_CASE(ranks_beyond_the_cores_get_threads_and_beyond_those_need_leave) {
  const Topology machine(machine_of({.cores = 2, .threads = 2}));
  BOOST_TEST(cpus_of(plan(machine, 2)) == "0,2 1,3");
  BOOST_TEST(cpus_of(plan(machine, 3)) == "0 2 1");
  BOOST_TEST(plan(machine, 3).findings.at(0).ranks == std::vector({0, 1}));
  BOOST_TEST(
      fails_with(ErrorKind::input, "use 4 at most, or oversubscribe", [&] { plan(machine, 5); }));
  BOOST_TEST(fails_with(ErrorKind::input, "or rankfit's --oversubscribe", [&] {
    plan(machine, 3, {.cores_per_rank = 1, .style = OptionStyle::flags});
  }));
  BOOST_TEST(
      fails_with(ErrorKind::input, "use 2 at most", [&] { plan(machine, 3, {.no_smt = true}); }));
  const Plan crowded = plan(machine, 8, {.oversubscribe = true});
  BOOST_TEST(cpus_of(crowded) == "0 0 2 2 1 1 3 3");
  BOOST_TEST(!finding(crowded, "oversubscribed").empty());
}

BOOST_AUTO_TEST_CASE(as_few_ranks_share_a_core_as_can_be_and_none_straddles_two) {
  BOOST_TEST(cpus_of(plan(Topology(machine_of({.cores = 2, .threads = 4})), 3)) == "0,2 4,6 1,3");
  const Topology frontier = testing::preset("frontier");
  const Plan node = plan(frontier, 65);
  BOOST_TEST(node.findings.at(0).ranks.size() == 2U);
  BOOST_TEST(finding(node, "idle-cores").empty());
  BOOST_TEST(fails_with(ErrorKind::input, "65 ranks on 64 cores",
                        [&] { plan(frontier, 65, {.bind_to = "core"}); }));
  BOOST_TEST(!finding(plan(frontier, 129, {.oversubscribe = true, .bind_to = "hwthread"}),
                      "oversubscribed")
                  .empty());
}

BOOST_AUTO_TEST_CASE(only_the_ranks_that_no_node_has_room_for_spill) {
  const Topology frontier = testing::preset("frontier");
  BOOST_TEST(plan(frontier, 5, {.cores_per_rank = 12}).findings.at(0).ranks.size() == 1U);
  BOOST_TEST(plan(frontier, 6, {.cores_per_rank = 10}).findings.at(0).ranks.size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_share_too_large_for_its_node_spills_to_the_nearest_cores) {
  BOOST_TEST(cpus_of(plan(testing::preset("juwels-booster"), 4,
                          {.cores_per_rank = 12, .no_smt = true})) == "12-23 0-11 36-47 24-35");
  const Topology machine(machine_of({.packages = 2, .cores = 6}));
  const Plan spilled = plan(machine, 3, {.cores_per_rank = 4});
  BOOST_TEST(shares_of(spilled) == std::vector(3, 4));
  BOOST_TEST(mentions(cpus_of(spilled), "4-5,10-11"));
  BOOST_TEST(fails_with(ErrorKind::input, "cores_per_rank=3,",
                        [&] { plan(machine, 4, {.cores_per_rank = 4}); }));
}

BOOST_AUTO_TEST_CASE(performance_cores_come_first_and_are_shared_fairly) {
  MachineFacts facts = machine_of({.cores = 10});
  facts.efficiency_cpus = CpuSet::parse("0-5");
  const Topology machine(facts);
  BOOST_TEST(cpus_of(plan(machine, 2, {.cores_per_rank = 2})) == "6-7 8-9");
  BOOST_TEST(cpus_of(plan(machine, 2)) == "0-2,6-7 3-5,8-9");
  BOOST_TEST(cpus_of(plan(machine, 4)) == "0,6 1,7 2,8 3,9");
}

BOOST_AUTO_TEST_CASE(the_gpus_of_one_rank_are_near_one_another) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {0, 1, 0, 1}));
  const Plan pairs = plan(machine, std::nullopt, {.gpus_per_rank = 2});
  BOOST_TEST(buses_of(pairs) == "1+3 2+4");
  BOOST_TEST(cpus_of(pairs) == "0-3 4-7");
  BOOST_TEST(buses_of(plan(machine, 4, {.gpus_per_rank = 3})) == "1+3+2 2+4+1 1+3+4 2+4+3");
  BOOST_TEST(cpus_of(plan(machine, std::nullopt, {.gpus_per_rank = all_devices})) == "0-7");
  BOOST_TEST(buses_of(plan(machine, std::nullopt, {.gpus_per_rank = 0})) == "- -");
}

BOOST_AUTO_TEST_CASE(gpus_of_the_rarer_vendor_are_used_when_named) {
  MachineFacts facts = with_gpus(machine_of({}), {0, 0, 0});
  facts.gpus[1].vendor = Vendor::amd;
  const Topology machine(facts);
  BOOST_TEST(buses_of(plan(machine)) == "1 3");
  BOOST_TEST(plan(machine, 1, {.gpus = {facts.gpus[1].id}}).ranks[0].gpus[0].ordinal == 0);
  BOOST_TEST(fails_with(ErrorKind::input, "another vendor",
                        [&] { plan(machine, 1, {.gpus = {facts.gpus[0].id, facts.gpus[1].id}}); }));
}

BOOST_AUTO_TEST_CASE(rank_by_and_bind_to_apply_to_the_automatic_plan) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {0, 1}));
  BOOST_TEST(cpus_of(plan(machine, 4, {.rank_by = "socket"})) == "0-1 4-5 2-3 6-7");
  BOOST_TEST(buses_of(plan(machine, 4, {.rank_by = "gpu"})) == "1 2 1 2");
  BOOST_TEST(cpus_of(plan(machine, 4, {.bind_to = "numa"})) == "0-3 0-3 4-7 4-7");
  BOOST_TEST(cpus_of(plan(machine, 2, {.bind_to = "none"})) == "0-7 0-7");
}

BOOST_AUTO_TEST_CASE(what_the_machine_lacks_is_named) {
  MachineFacts facts = with_gpus(machine_of({}), {0});
  const auto refused = [&](const PlanOptions& options, std::string_view cause) {
    return fails_with(ErrorKind::input, cause, [&] { plan(Topology(facts), 1, options); });
  };
  BOOST_TEST(refused({.cpus = CpuSet{3, 4}}, "cpus: the machine has no CPU 4; it has 0-3"));
  BOOST_TEST(refused({.reserve = {0, 1, 2, 3}}, "no CPU is left"));
  BOOST_TEST(
      refused({.gpus = {GpuId::parse("09:00.0")}}, "no GPU 0000:09:00.0; it has 0000:01:00.0"));
  BOOST_TEST(refused({.cores_per_rank = 0}, "1 or more"));
  facts.cores.clear();
  BOOST_TEST(refused({}, "lists no cores"));
}

BOOST_AUTO_TEST_SUITE_END()
