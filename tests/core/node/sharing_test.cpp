// Devices that are parts of one piece of hardware.

#include "tests/core/random_machines.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(sharing)

namespace {

/// Two GPUs on each of two sockets, of which the first `split` have three MIG instances each.
Topology with_mig(int split) {
  MachineFacts facts = with_gpus(machine_of({.packages = 2, .cores = 8}), {0, 0, 1, 1});
  for (const Gpu& gpu : facts.gpus) facts.switch_links.push_back({gpu.id, 300'000});
  for (int index = 0; index < split; ++index) {
    facts.gpus[index].mig = true;
    facts.gpus[index].id.partition = 0;
    for (Gpu instance = facts.gpus[index]; ++*instance.id.partition < 3;)
      facts.gpus.push_back(instance);
  }
  return Topology(facts);
}

std::string sorted_buses(const Plan& node) {
  std::string buses = buses_of(node);
  std::erase_if(buses, [](char letter) { return letter == ' ' || letter == '+'; });
  std::ranges::sort(buses);
  return buses;
}

/// Cards with these numbers of functions, whose names are "a0", "a1", "b0" and so on.
Topology with_cards(const std::vector<int>& functions, int megabits) {
  MachineFacts facts = machine_of({.cores = 8});
  for (int card = 0; card < std::ssize(functions); ++card) {
    for (int function = 0; function < functions[card]; ++function) {
      PciLocation location = slot(0, {0x80 + card});
      location.chain[0].address.function = static_cast<std::uint8_t>(function);
      facts.nics.push_back(nic_at(static_cast<char>('a' + card) + std::to_string(function),
                                  location, Fabric::infiniband, megabits));
    }
  }
  return Topology(facts);
}

int ranks_on(const Plan& node, char card) {
  return static_cast<int>(std::ranges::count(nics_of(node), card));
}

}  // namespace

BOOST_AUTO_TEST_CASE(whole_gpus_come_before_mig_instances_however_they_are_chosen) {
  const Topology machine = with_mig(1);
  BOOST_TEST(sorted_buses(plan(machine, 3)) == "234");
  BOOST_TEST(sorted_buses(plan(machine, 5)) == "11234");
  BOOST_TEST(finding(plan(machine, 3), "gpus-unlike").empty());
  BOOST_TEST(mentions(finding(plan(machine, 5), "gpus-unlike"), "MIG instance"));
  BOOST_TEST(mentions(finding(plan(machine, 1, {.gpus_per_rank = 4}), "gpus-unlinked"), "MIG"));
  BOOST_TEST(sorted_buses(plan(machine, 9)) == "111223344");
  BOOST_TEST(sorted_buses(plan(machine, 1, {.gpus_per_rank = 3})) == "234");
  BOOST_TEST(sorted_buses(decided(machine, std::vector(3, rank_on(machine, {0})))) == "234");
  BOOST_TEST(sorted_buses(plan_programs(
                 {{"a", machine}}, {{.ranks = 2, .cores_per_rank = 2}, {.ranks = 1}})) == "234");
}

BOOST_AUTO_TEST_CASE(mig_instances_are_taken_from_each_gpu_in_turn_and_have_no_links) {
  const Topology machine = with_mig(4);
  BOOST_TEST(sorted_buses(decided(machine, std::vector(4, rank_on(machine, machine.cpus())))) ==
             "1234");
  BOOST_TEST(sorted_buses(plan(machine, 8)) == "11223344");
  BOOST_TEST(!machine.link(machine.gpus()[0].id, machine.gpus()[1].id));
  BOOST_TEST(!machine.has_links());
}

BOOST_AUTO_TEST_CASE(a_driver_tells_mig_instances_that_the_topology_lacks) {
  const Topology machine(with_gpus(machine_of({}), {0, 0}));
  RankFacts rank = rank_on(machine, machine.cpus());
  rank.devices.gpus[0].uuid = "MIG-1";
  BOOST_TEST(buses_of(decided(machine, {rank})) == "2");
}

BOOST_AUTO_TEST_CASE(ranks_spread_over_cards_before_their_functions) {
  for (const int megabits : {0, 100'000, 400'000}) {
    const Topology machine = with_cards({2, 2}, megabits);
    BOOST_TEST(nics_of(plan(machine, 2)) == "a0 b0");
    for (const Placement& rank : plan(machine, 2, {.nics_per_rank = 2}).ranks)
      BOOST_TEST(rank.nics.at(0).name[0] != rank.nics.at(1).name[0]);
    BOOST_TEST(ranks_on(plan(with_cards({2, 1}, megabits), 4), 'b') == 2);
  }
}

BOOST_AUTO_TEST_CASE(a_card_counts_once_where_one_port_fills_its_link) {
  BOOST_TEST(ranks_on(plan(with_cards({2, 1}, 100'000), 6), 'b') == 2);
  const Plan node = plan(with_cards({2, 1}, 200'000), 6);
  BOOST_TEST(ranks_on(node, 'b') == 3);
  BOOST_TEST(mentions(nics_of(node), "a1"));
}

BOOST_AUTO_TEST_SUITE_END()
