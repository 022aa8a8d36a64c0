#include <bitset>
#include <random>

#include "tests/support/machines.hpp"
#include "tests/support/support.hpp"
#include "topology/visible_gpus.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(cpu_sets)

BOOST_AUTO_TEST_CASE(lists_are_read_as_people_type_them) {
  for (const char* list : {"0-3,8", " 0 - 3 , 8\r\n", "8,0-2,1-3", "0,1,2,3,8,"}) {
    BOOST_TEST(to_string(CpuSet::parse(list)) == "0-3,8");
  }
  BOOST_TEST(CpuSet::parse(" ").empty());
  BOOST_TEST(to_string(CpuSet::parse_mask("00000001,0000000f\n")) == "0-3,32");
}

BOOST_AUTO_TEST_CASE(a_list_that_could_be_misread_is_refused) {
  for (const char* list : {"0 3", "1,,2", "-1", "0-", "0x3", "0-7:2", "1.5", "0\u20133"}) {
    BOOST_TEST(fails_with(ErrorKind::input, "not a CPU list", [&] { CpuSet::parse(list); }), list);
  }
  BOOST_TEST(fails_with(ErrorKind::input, "backwards", [] { CpuSet::parse("7-3"); }));
  for (const char* list : {"65536", "0-4000000000"}) {
    BOOST_TEST(fails_with(ErrorKind::input, "limit of 65536", [&] { CpuSet::parse(list); }));
  }
}

BOOST_AUTO_TEST_CASE(operations_agree_with_a_bitset) {
  using Bits = std::bitset<24>;
  const auto set_of = [](const Bits& bits) {
    CpuSet cpus;
    for (int step = 0; step < 24; ++step) {
      if (bits[step * 7 % 24]) cpus.insert(step * 7 % 24);
    }
    return cpus;
  };
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Bits a = random();
    const Bits b = Bits(random()) & (trial % 2 == 0 ? ~Bits() : a);
    BOOST_REQUIRE((set_of(a) | set_of(b)) == set_of(a | b));
    BOOST_REQUIRE((set_of(a) & set_of(b)) == set_of(a & b));
    BOOST_REQUIRE(set_of(a) - set_of(b) == set_of(a & ~b));
    BOOST_REQUIRE(set_of(a).intersects(set_of(b)) == (a & b).any());
    BOOST_REQUIRE(set_of(a).includes(set_of(b)) == ((a & b) == b));
    BOOST_REQUIRE(set_of(a).size() == static_cast<int>(a.count()));
    BOOST_REQUIRE(CpuSet::parse(to_string(set_of(a))) == set_of(a));
  }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(addresses)

BOOST_AUTO_TEST_CASE(every_spelling_gives_one_address) {
  for (const char* text :
       {"0000:c1:00.0", "0000:C1:00.0", "c1:00.0", "00000000:C1:00.0", " c1:00.0\r"}) {
    BOOST_TEST(to_string(PciAddress::parse(text)) == "0000:c1:00.0");
  }
  BOOST_TEST(to_string(PciAddress::parse("10001:80:05.0")) == "10001:80:05.0");
  BOOST_TEST(to_string(GpuId::parse("C1:00.0/2")) == "0000:c1:00.0/2");
  for (const char* text :
       {"", "0", "c1:00", "1c1:00.0", "c1:20.0", "c1:00.8", "c1:00.0/", "c1:00.0/-1"}) {
    BOOST_TEST(fails_with(ErrorKind::input, "not a GPU id", [&] { GpuId::parse(text); }), text);
  }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(machines)

BOOST_AUTO_TEST_CASE(nodes_with_the_same_cpus_count_once_and_homeless_cores_by_package) {
  MachineFacts facts = machine_of({.packages = 3});
  facts.numa_nodes = {{4, CpuSet::parse("0-3")}, {0, CpuSet::parse("0-3")}, {9, {}}};
  const Topology machine(facts);
  BOOST_REQUIRE(machine.domains().size() == 3);
  BOOST_TEST(*machine.domains()[0].node == 0);
  BOOST_TEST(!machine.domains()[2].node);
  BOOST_TEST(machine.domains()[2].cpus == CpuSet::parse("8-11"));
}

BOOST_AUTO_TEST_CASE(distances_keep_unknown_apart_from_node_zero) {
  MachineFacts facts = with_gpus(machine_of({.packages = 2, .numa = 2}), {0, std::nullopt, 7});
  facts.gpus[1].location.near_cpus = facts.cpus;
  facts.numa_nodes.push_back({.id = 7, .nearest = 3});
  const Topology machine(facts);
  const auto distance = [&](int cpu, int gpu) {
    return to_string(machine.distance({cpu}, machine.gpus()[gpu].location));
  };
  BOOST_TEST(distance(0, 0) == "local");
  BOOST_TEST(distance(4, 0) == "package");
  BOOST_TEST(distance(8, 0) == "remote");
  BOOST_TEST(distance(0, 1) == "unknown");
  BOOST_TEST(distance(12, 2) == "local");
}

BOOST_AUTO_TEST_CASE(with_one_numa_node_everything_is_local) {
  const Topology machine(with_gpus(machine_of({}), {std::nullopt}));
  BOOST_TEST(to_string(machine.distance({0}, machine.gpus()[0].location)) == "local");
}

BOOST_AUTO_TEST_CASE(cores_are_in_logical_order_when_packages_interleave) {
  const Topology machine(
      {.cpus = {0, 1, 2, 3}, .cores = {{0}, {1}, {2}, {3}}, .packages = {{1, 3}, {0, 2}}});
  std::vector<int> order;
  for (const Core& core : machine.cores()) order.push_back(core.cpus.first());
  BOOST_TEST(order == std::vector({0, 2, 1, 3}));
}

BOOST_AUTO_TEST_CASE(the_commonest_vendor_is_used_and_nvidia_wins_a_tie) {
  MachineFacts facts = with_gpus(machine_of({}), {0, 0, 0});
  facts.gpus[0].vendor = facts.gpus[1].vendor = Vendor::amd;
  BOOST_TEST(Topology(facts).gpus().size() == 2U);
  facts.gpus.erase(facts.gpus.begin());
  BOOST_TEST(to_string(Topology(facts).gpus().front().vendor) == "NVIDIA");
  BOOST_TEST(visible_gpus_of(Topology(facts)).gpus.at(0).runtime_index == "0");
}

BOOST_AUTO_TEST_CASE(too_many_devices_and_twins_are_refused) {
  MachineFacts facts = with_gpus(machine_of({}), {0});
  facts.gpus.resize(2, facts.gpus.front());
  BOOST_TEST(fails_with(ErrorKind::input, "two GPUs", [&] { Topology{facts}; }));
  facts.gpus.resize(4097);
  BOOST_TEST(fails_with(ErrorKind::input, "limit of 4096", [&] { Topology{facts}; }));
}

BOOST_AUTO_TEST_SUITE_END()
