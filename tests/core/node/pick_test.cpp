#include <map>
#include <numeric>

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(picks)

namespace {

/// Squared loads, ranks that are not local, and ranks that are remote.
std::array<int, 3> merit(const Topology& machine, const std::vector<RankFacts>& ranks,
                         const std::vector<int>& ordinals) {
  std::array<int, 3> total{};
  std::map<GpuId, int> loads;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const Gpu& gpu = machine.gpu(ranks[rank].devices.gpus.at(ordinals[rank]).id);
    const Distance distance = machine.distance(ranks[rank].process.cpus, gpu.location);
    total[0] += 2 * loads[gpu.id]++ + 1;
    total[1] += distance != Distance::local ? 1 : 0;
    total[2] += distance == Distance::remote ? 1 : 0;
  }
  return total;
}

Topology two_sockets_four_gpus() {
  return Topology(with_gpus(machine_of({.packages = 2}), {0, 0, 1, 1}));
}

}  // namespace

BOOST_AUTO_TEST_CASE(equals_brute_force) {
  Dice dice(3);
  for (int trial = 0; trial < 240; ++trial) {
    const bool large = trial % 8 == 0;  // 72 NUMA nodes and up to 20 GPUs
    const Shape shape{.packages = large ? 3 : dice.between(1, 3),
                      .numa = large ? 24 : dice.between(1, 3),
                      .cores = 1};
    const int nodes = shape.packages * shape.numa;
    const auto some_node = [&] {
      return large ? nodes - 1 - dice.between(0, 5) * 5 : dice.between(0, nodes - 1);
    };
    std::vector<std::optional<int>> gpu_nodes(large ? dice.between(17, 20) : dice.between(1, 4));
    for (auto& node : gpu_nodes) node = dice.one_in(5) ? std::nullopt : std::optional(some_node());
    const Topology machine(with_gpus(machine_of(shape), gpu_nodes));

    std::vector<int> all(gpu_nodes.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<RankFacts> ranks;
    std::vector<int> seen;
    for (int left = dice.between(1, large ? 3 : 6); left > 0; --left) {
      const CpuSet cpus = dice.one_in(3) ? CpuSet{some_node(), some_node()} : CpuSet{some_node()};
      ranks.push_back(rank_on(machine, cpus, trial % 3 == 0 ? all : dice.some_of(all)));
      seen.push_back(static_cast<int>(ranks.back().devices.gpus.size()));
    }
    std::vector<int> ordinals(ranks.size(), 0);
    auto best = merit(machine, ranks, ordinals);
    while (next_combination(ordinals, seen)) best = std::min(best, merit(machine, ranks, ordinals));

    for (const Placement& rank : decided(machine, ranks).ranks) {
      ordinals[rank.rank] = rank.gpus.at(0).ordinal;
      BOOST_REQUIRE(rank.gpus[0].id == ranks[rank.rank].devices.gpus.at(rank.gpus[0].ordinal).id);
      BOOST_REQUIRE(rank.cpus == ranks[rank.rank].process.cpus);
    }
    BOOST_REQUIRE_MESSAGE(merit(machine, ranks, ordinals) == best, "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(five_ranks_on_one_socket_use_all_four_gpus) {
  const Topology machine = two_sockets_four_gpus();
  const Plan plan = decided(machine, std::vector(5, rank_on(machine, {0, 1, 2, 3})));
  BOOST_TEST(buses_of(plan) == "1 2 3 4 1");
  BOOST_TEST(plan.findings.at(0).code == "gpu-remote");
  BOOST_TEST(plan.findings.at(0).ranks == std::vector({2, 3}));
}

BOOST_AUTO_TEST_CASE(ties_go_by_local_rank_modulo_the_visible_list) {
  const Topology machine = two_sockets_four_gpus();
  BOOST_TEST(buses_of(decided(machine, std::vector(6, rank_on(machine, machine.cpus(),
                                                              {{2, 0, 3, 1}})))) == "3 1 4 2 3 1");
  BOOST_TEST(buses_of(decided(machine, {rank_on(machine, {4}), rank_on(machine, {5}),
                                        rank_on(machine, {0}), rank_on(machine, {1})})) ==
             "3 4 1 2");
}

BOOST_AUTO_TEST_CASE(a_rank_inside_the_gpus_own_cache_or_node_wins_a_tie) {
  MachineFacts facts = with_gpus(machine_of({.packages = 2, .l3 = 2}), {0, 0});
  facts.gpus[0].location.near_cpus = facts.l3_caches[1];
  facts.gpus[1].location.near_cpus = facts.l3_caches[0];
  const Topology cached(facts);
  BOOST_TEST(buses_of(decided(cached, {rank_on(cached, {0}), rank_on(cached, {4})})) == "2 1");

  const Topology machine(with_gpus(machine_of({.packages = 2}), {1, 0}));
  BOOST_TEST(buses_of(decided(machine,
                              {rank_on(machine, {0}), rank_on(machine, machine.cpus())})) == "2 1");
}

BOOST_AUTO_TEST_CASE(gpus_are_known_by_uuid_or_id_and_never_by_ordinal) {
  const Topology machine = two_sockets_four_gpus();
  const auto seeing = [&](const std::vector<std::pair<const char*, const char*>>& gpus) {
    RankFacts rank = rank_on(machine, {0}, std::vector<int>());
    for (const auto& [id, uuid] : gpus)
      rank.devices.gpus.push_back({.id = GpuId::parse(id), .uuid = uuid});
    return rank;
  };
  const auto ids = [&](const std::vector<RankFacts>& ranks) {
    return each_rank(decided(machine, ranks),
                     [](const Placement& rank) { return to_string(rank.gpus.at(0).id).substr(5); });
  };
  BOOST_TEST(ids({seeing({{"01:00.0", "MIG-b"}}), seeing({{"01:00.0", "MIG-a"}})}) ==
             "01:00.0/1 01:00.0/0");
  BOOST_TEST(ids(std::vector(2, seeing({{"01:00.0", "GPU-0"}, {"02:00.0", "GPU-0"}}))) ==
             "01:00.0 02:00.0");
  BOOST_TEST(ids(std::vector(2, seeing({{"01:00.0", "GPU-0"}, {"01:00.0", "GPU-0"}}))) ==
             "01:00.0/0 01:00.0/1");
  BOOST_TEST(ids({seeing({{"01:00.0", ""}, {"03:00.0", ""}}), seeing({{"01:00.0", "GPU-a"}})}) ==
             "03:00.0 01:00.0");
  BOOST_TEST(!finding(decided(machine, {seeing({{"77:00.0", ""}})}), "gpu-unknown").empty());
}

BOOST_AUTO_TEST_CASE(options_narrow_or_multiply_the_pick) {
  const Topology machine = two_sockets_four_gpus();
  const std::vector ranks{rank_on(machine, {4}), rank_on(machine, {0})};
  BOOST_TEST(buses_of(decided(machine, ranks, CpuPolicy::keep, {.gpus_per_rank = 2})) == "3+4 1+2");
  BOOST_TEST(buses_of(decided(machine, ranks, CpuPolicy::keep, {.gpus_per_rank = all_devices})) ==
             "3+4+1+2 1+2+3+4");
  const Plan narrowed =
      decided(machine, ranks, CpuPolicy::keep, {.gpus = {GpuId::parse("04:00.0")}});
  BOOST_TEST(buses_of(narrowed) == "4 4");
  BOOST_TEST(narrowed.ranks[0].gpus[0].ordinal == 3);
  BOOST_TEST(fails_with(ErrorKind::input, "keep their CPUs",
                        [&] { decided(machine, ranks, CpuPolicy::keep, {.no_smt = true}); }));
  BOOST_TEST(fails_with(ErrorKind::input, "only 4 GPUs",
                        [&] { decided(machine, ranks, CpuPolicy::keep, {.gpus_per_rank = 5}); }));
}

BOOST_AUTO_TEST_CASE(a_part_of_the_nodes_ranks_is_told_that_it_is) {
  const Topology machine = two_sockets_four_gpus();
  RankFacts rank = rank_on(machine, {0});
  rank.process.launcher_local_size = 2;
  BOOST_TEST(mentions(finding(decided(machine, {rank}), "partial-node"), "only 1 took part"));
  BOOST_TEST(finding(decided(machine, {rank, rank}), "partial-node").empty());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(nic_choice)

BOOST_AUTO_TEST_CASE(goes_by_path_then_host_bridge_then_package_then_load_then_bandwidth) {
  MachineFacts facts = machine_of({.packages = 2, .numa = 2});
  facts.gpus = {gpu_at(slot(0, {1, 20, 21}, "a"))};
  facts.nics = {nic_at("remote", slot(2, {2})),      nic_at("narrow", slot(1, {3})),
                nic_at("wide", slot(1, {4})),        nic_at("node", slot(0, {5}, "b")),
                nic_at("bridge", slot(0, {6}, "a")), nic_at("switch", slot(0, {7, 22, 21}, "a"))};
  facts.nics[1].location.chain[0].link.mbps /= 2;
  for (const char* expected :
       {"switch switch switch", "bridge bridge bridge", "node node node", "narrow wide wide"}) {
    BOOST_TEST(nics_of(plan(Topology(facts), 3)) == expected);
    facts.nics.pop_back();
  }
}

BOOST_AUTO_TEST_CASE(ranks_without_a_gpu_take_the_nics_near_their_cpus) {
  MachineFacts facts = machine_of({.packages = 2});
  facts.nics = {nic_at("a", slot(1, {1})), nic_at("b", slot(0, {2})), nic_at("c", slot(0, {3})),
                nic_at("lost", slot(std::nullopt, {4}))};
  const Topology machine(facts);
  BOOST_TEST(nics_of(plan(machine, 4)) == "b c a a");
  BOOST_TEST(nics_of(plan(machine, 2, {.nics = {"lost"}})) == "lost lost");
  BOOST_TEST(nics_of(plan(machine, 2, {.nics_per_rank = 2})) == "b+c a+lost");
  BOOST_TEST(nics_of(plan(machine, 1, {.nics = {"a", "03:00.0"}, .nics_per_rank = all_devices})) ==
             "a+c");
  BOOST_TEST(fails_with(ErrorKind::input, "it has a, b, c, lost",
                        [&] { plan(machine, 1, {.nics = {"l"}}); }));
}

BOOST_AUTO_TEST_CASE(one_nic_for_several_gpus_is_that_of_the_nearest) {
  BOOST_TEST(nics_of(plan(testing::preset("juwels-booster"), 4, {.gpus_per_rank = 2})) ==
             "mlx5_1 mlx5_0 mlx5_3 mlx5_2");
}

BOOST_AUTO_TEST_CASE(a_rank_with_several_gpus_spreads_its_nics_over_them) {
  BOOST_TEST(
      nics_of(plan(testing::preset("dgx-a100"), 2, {.gpus_per_rank = 4, .nics_per_rank = 2})) ==
      "mlx5_0+mlx5_2 mlx5_6+mlx5_8");
}

BOOST_AUTO_TEST_SUITE_END()
