// Answers that someone who knows the machine would give.

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(expert_answers)

BOOST_AUTO_TEST_CASE(few_ranks_spread_over_packages_cards_and_nics) {
  const auto ordinals = [](const char* name, int ranks) {
    return each_rank(plan(testing::preset(name), ranks),
                     [](const Placement& rank) { return std::to_string(rank.gpus.at(0).ordinal); });
  };
  BOOST_TEST(ordinals("aurora", 6) == "0 2 4 6 8 10");
  BOOST_TEST(ordinals("aurora", 2) == "0 6");
  BOOST_TEST(ordinals("frontier", 1) == "0");
  BOOST_TEST(nics_of(plan(testing::preset("frontier"), 4)) == "cxi0 cxi1 cxi2 cxi3");
  BOOST_TEST(nics_of(plan(testing::preset("dgx-1"), 4)) == "mlx5_0 mlx5_1 mlx5_2 mlx5_3");
}

BOOST_AUTO_TEST_CASE(large_shares_stay_on_their_gpus_socket) {
  const Topology machine = testing::preset("dgx-a100");
  for (const Placement& rank : plan(machine, 6, {.cores_per_rank = 21}).ranks) {
    BOOST_TEST(machine.packages()[rank.rank / 3].includes(rank.cpus));
    BOOST_TEST((rank.gpus.at(0).distance == Distance::package));
  }
}

BOOST_AUTO_TEST_CASE(oversubscribed_shares_overlap_as_little_as_can_be) {
  const Plan node = plan(testing::preset("frontier"), 2,
                         {.cores_per_rank = 33, .no_smt = true, .oversubscribe = true});
  BOOST_TEST((node.ranks[0].cpus & node.ranks[1].cpus).size() == 2);
  BOOST_TEST(!finding(node, "oversubscribed").empty());
}

BOOST_AUTO_TEST_CASE(all_and_equal_are_numbers_of_cores) {
  const auto shares = [](const char* name, int ranks, int cores) {
    return cpus_of(plan(testing::preset(name), ranks, {.cores_per_rank = cores, .no_smt = true}));
  };
  BOOST_TEST(shares("juwels-booster", 4, all_cores) == "12-23 0-11 36-47 24-35");
  BOOST_TEST(shares("juwels-booster", 5, equal_cores) == "18-20 21-23 6-8 42-44 30-32");
  const Topology no_gpus(machine_of({.packages = 2, .numa = 2}));
  BOOST_TEST(cpus_of(plan(no_gpus, 2, {.cores_per_rank = equal_cores})) == "0-3 4-7");
  BOOST_TEST(cpus_of(plan(no_gpus, 2, {.cores_per_rank = all_cores})) == "0-7 8-15");
}

BOOST_AUTO_TEST_CASE(tiny_numa_nodes_get_no_rank_and_tempt_none_to_span) {
  MachineFacts facts = machine_of({.cores = 26});
  facts.numa_nodes = {{0, {0}}, {1, {1}}, {2, CpuSet::parse("2-13")}, {3, CpuSet::parse("14-25")}};
  BOOST_TEST(cpus_of(plan(Topology(facts))) == "2-13 14-25");
}

BOOST_AUTO_TEST_CASE(isolated_cpus_count_only_when_they_are_listed) {
  MachineFacts facts = machine_of({});
  facts.isolated_cpus = {3};
  const Plan node = plan(Topology(facts));
  BOOST_TEST(cpus_of(node) == "0-2");
  BOOST_TEST(mentions(finding(node, "cpus-isolated"), "CPUs 3 are left out"));
  const Plan listed = plan(Topology(facts), 1, {.cpus = facts.cpus});
  BOOST_TEST(cpus_of(listed) == "0-3");
  BOOST_TEST(mentions(finding(listed, "cpus-isolated"), "their mask holds"));
}

BOOST_AUTO_TEST_CASE(a_ranks_memory_is_all_that_lies_beside_its_cpus) {
  const Placement rank = plan(testing::preset("aurora")).ranks.back();
  BOOST_TEST(rank.memory_nodes == std::vector{1});
  BOOST_TEST(rank.hbm_nodes == std::vector{3});
}

BOOST_AUTO_TEST_CASE(devices_that_are_left_out_are_named) {
  MachineFacts facts = with_gpus(machine_of({}), {0, 0, 0});
  for (Gpu& gpu : facts.gpus) gpu.compute_units = 108;
  facts.gpus[1].compute_units = 4;
  facts.gpus[1].pci_class = 0x0300;
  facts.gpus[1].pci_device = 0x1fb0;
  facts.other_accelerators = {{PciAddress::parse("44:00.0"), "an FPGA"}};
  const Topology machine(facts);
  const Plan node = plan(machine);
  BOOST_TEST(buses_of(node) == "1 3");
  BOOST_TEST(node.ranks[1].gpus[0].ordinal == 2);
  BOOST_TEST(mentions(finding(node, "gpu-left-out"), "0000:02:00.0"));
  BOOST_TEST(mentions(finding(node, "accelerator-left-out"), "an FPGA"));
  BOOST_TEST(buses_of(plan(machine, 1, {.gpus = {facts.gpus[1].id}})) == "2");
}

BOOST_AUTO_TEST_CASE(gpus_of_different_models_all_count_with_a_warning) {
  MachineFacts facts = with_gpus(machine_of({}), {0, 0});
  facts.gpus[0].pci_device = 0x20b0;
  facts.gpus[1].pci_device = 0x2330;
  const Plan node = plan(Topology(facts));
  BOOST_TEST(buses_of(node) == "1 2");
  BOOST_TEST((node.findings.at(0).code == "gpus-unlike" &&
              node.findings[0].severity == Severity::warning));
}

BOOST_AUTO_TEST_SUITE_END()
