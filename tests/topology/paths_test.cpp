#include <rankfit/paths.hpp>

#include "tests/support/machines.hpp"
#include "tests/support/support.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(paths)

BOOST_AUTO_TEST_CASE(the_type_follows_the_common_ancestor_or_the_numa_nodes) {
  const auto type = [](const PciLocation& other) {
    return to_string(path_between(slot(0, {1, 2, 3, 4}), other).type);
  };
  BOOST_TEST(type(slot(0, {5, 6, 3, 4})) == "PIX");
  BOOST_TEST(type(slot(0, {5, 6, 7, 8, 3, 4})) == "PXB");
  BOOST_TEST(type(slot(0, {5, 6})) == "PHB");
  BOOST_TEST(type(slot(1, {5, 6})) == "SYS");
  BOOST_TEST(type(slot(std::nullopt, {5, 6})) == "DIS");
  BOOST_TEST(to_string(path_from_memory(0, slot(0, {1})).type) == "PHB");
  BOOST_TEST(to_string(path_from_memory(0, slot(std::nullopt, {1})).type) == "SYS");
  BOOST_TEST(to_string(path_from_memory(std::nullopt, slot(1, {1})).type) == "PHB");
}

BOOST_AUTO_TEST_CASE(bandwidth_leaves_out_the_link_above_the_common_ancestor) {
  PciLocation gpu = slot(0, {1, 2, 3, 4});
  PciLocation nic = slot(0, {5, 6, 3, 4});
  gpu.chain[2].link.mbps = nic.chain[2].link.mbps = link_mbps(8, 4);
  BOOST_TEST(path_between(gpu, nic).mbps == 24000);
  BOOST_TEST(path_from_memory(0, nic).mbps == 3000);
  nic.chain[0].link = {};
  BOOST_TEST(path_between(gpu, nic).mbps == 0);
  BOOST_TEST(link_mbps(64, 16) == 96000);
  BOOST_TEST(link_mbps(7, 16) == 12000);
  BOOST_TEST(link_mbps(16, 255) == 0);
}

BOOST_AUTO_TEST_CASE(a_link_is_degraded_only_below_what_both_ends_can_do) {
  PciLocation gpu = slot(0, {1, 2});
  BOOST_TEST(degraded_hop(gpu) == nullptr);
  gpu.chain[0].link.trained_width = 8;
  BOOST_TEST(degraded_hop(gpu) == gpu.chain.data());
  gpu.chain[1].link.max_width = 8;
  BOOST_TEST(degraded_hop(gpu) == nullptr);
  gpu.chain[1].link.max_width = 16;
  gpu.chain[0].link.captured = true;
  BOOST_TEST(degraded_hop(gpu) == nullptr);
}

BOOST_AUTO_TEST_CASE(only_the_fastest_fabric_counts_by_default) {
  MachineFacts facts = machine_of({});
  const auto names = [&] {
    const Topology machine(facts);
    std::string all;
    for (const Nic* nic : default_nics(machine)) all += nic->name;
    return all;
  };
  facts.nics = {nic_at("e", slot(0, {1}), Fabric::ethernet, 400'000)};
  BOOST_TEST(names() == "e");
  facts.nics.push_back(nic_at("r", slot(0, {2}), Fabric::roce, 25'000));
  BOOST_TEST(names() == "r");
  facts.nics.push_back(nic_at("i", slot(0, {3})));
  BOOST_TEST(names() == "i");
  facts.nics.push_back(nic_at("v", slot(0, {4})));
  facts.nics[3].physical_function = facts.nics[2].location.address();
  BOOST_TEST(names() == "i");
  facts.nics.pop_back();
  facts.nics[2].ports[0].megabits = 0;
  BOOST_TEST(names() == "i");
  facts.nics[2].ports[0].state = PortState::down;
  BOOST_TEST(names() == "r");
}

BOOST_AUTO_TEST_CASE(nics_and_fabrics_are_judged_by_what_they_can_carry) {
  struct Card {
    char name;
    Fabric fabric;
    int gigabits;
    int lanes;
  };
  const auto defaults = [](std::initializer_list<Card> cards) {
    MachineFacts facts = machine_of({});
    for (const Card& card : cards) {
      PciLocation location = slot(0, {static_cast<int>(facts.nics.size()) + 1});
      location.chain[0].link.mbps = link_mbps(32, card.lanes);
      facts.nics.push_back(nic_at({card.name}, location, card.fabric, card.gigabits * 1000));
    }
    const Topology machine(facts);
    std::string names;
    for (const Nic* nic : default_nics(machine)) names += nic->name;
    return names;
  };
  constexpr Fabric ib = Fabric::infiniband;
  BOOST_TEST(defaults({{'i', ib, 0, 1}, {'j', ib, 0, 1}, {'e', Fabric::efa, 0, 16}}) == "e");
  BOOST_TEST(defaults({{'i', ib, 0, 8}, {'e', Fabric::efa, 0, 16}}) == "i");
  BOOST_TEST(defaults({{'i', ib, 0, 1}, {'j', ib, 0, 16}, {'k', ib, 0, 8}}) == "jk");
  BOOST_TEST(defaults({{'i', ib, 400, 2}, {'j', ib, 200, 16}}) == "j");
  BOOST_TEST(defaults({{'i', ib, 400, 4}, {'r', Fabric::roce, 200, 16}}) == "r");
  const Card rail{'r', Fabric::roce, 0, 16};
  BOOST_TEST(defaults({{'i', ib, 0, 16}, rail, rail, rail, rail}) == "rrrr");
}

BOOST_AUTO_TEST_CASE(c2c_replaces_a_gpus_pcie_link_on_the_way_to_the_cpu) {
  MachineFacts facts = with_gpus(machine_of({}), {0, 0});
  for (Gpu& gpu : facts.gpus) gpu.location.chain[0].link = {link_mbps(16, 1), 16, 1};
  facts.gpus[0].pci_device = 0x2342;
  const Topology machine(facts);
  const PciLocation& on_grace = machine.gpus()[0].location;
  BOOST_TEST(path_between(on_grace, slot(0, {9})).mbps == 24000);
  BOOST_TEST(path_from_memory(0, on_grace).mbps == 450000);
  BOOST_TEST(degraded_hop(on_grace) == nullptr);
  BOOST_TEST(path_between(machine.gpus()[1].location, slot(0, {9})).mbps == 1500);
}

BOOST_AUTO_TEST_CASE(the_best_nic_for_each_kind_of_memory) {
  MachineFacts facts = machine_of({.packages = 2});
  facts.gpus = {gpu_at(slot(0, {1}, "b")), gpu_at(slot(1, {2, 8, 9}))};
  facts.nics = {nic_at("wide", slot(0, {3}, "a")), nic_at("beside", slot(0, {4}, "b")),
                nic_at("switched", slot(1, {5, 7, 9}))};
  facts.nics[0].location.chain[0].link.mbps *= 2;
  const Topology machine(facts);
  BOOST_TEST(best_nic_for_cpu(machine)->nic->name == "wide");
  BOOST_TEST(best_nic_for_cpu(machine, 1)->nic->name == "switched");
  BOOST_TEST(best_nic_for_gpu(machine, facts.gpus[0].id)->nic->name == "beside");
  BOOST_TEST(best_nic_for_gpu(machine)->nic->name == "switched");
  BOOST_TEST(!best_nic_for_cpu(Topology(machine_of({}))));
}

BOOST_AUTO_TEST_SUITE_END()
