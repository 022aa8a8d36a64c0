#include <rankfit/paths.hpp>

#include "tests/support/machines.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

GpuId gpu_on_bus(int bus, std::optional<int> partition = {}) {
  return {{0, static_cast<std::uint8_t>(bus)}, partition};
}

struct FourGpus {
  [[nodiscard]] int mbps(const GpuId& from, const GpuId& to) const {
    const Topology machine(facts);
    BOOST_TEST(machine.link_mbps(from, to) == machine.link_mbps(to, from));
    return machine.link_mbps(from, to);
  }

  /// The names of the default NICs among these, which get addresses in their order.
  std::string defaults(const std::vector<std::pair<Fabric, int>>& fabrics_and_gigabits) {
    facts.nics.clear();
    for (const auto& [fabric, gigabits] : fabrics_and_gigabits) {
      const int index = static_cast<int>(facts.nics.size());
      facts.nics.push_back(
          nic_at(std::to_string(index), slot(0, {0x20 + index}), fabric, gigabits * 1000));
    }
    const Topology machine(facts);
    std::string names;
    for (const Nic* nic : default_nics(machine)) names += nic->name;
    return names;
  }

  MachineFacts facts = with_gpus(machine_of({.packages = 2, .numa = 2}), {0, 1, 2, 3});
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(model, FourGpus)

BOOST_AUTO_TEST_CASE(links_go_both_ways_and_bad_ones_are_dropped) {
  facts.gpu_links = {{gpu_on_bus(1), gpu_on_bus(1), 7},
                     {gpu_on_bus(1), gpu_on_bus(9), 7},
                     {gpu_on_bus(1), gpu_on_bus(3), 0}};
  BOOST_TEST(!Topology(facts).has_links());
  facts.gpu_links.push_back({gpu_on_bus(2), gpu_on_bus(1), 50});
  facts.gpu_links.push_back({gpu_on_bus(1), gpu_on_bus(2), 25});
  BOOST_TEST(Topology(facts).has_links());
  BOOST_TEST(Topology(facts).facts().gpu_links.size() == 1U);
  BOOST_TEST(mbps(gpu_on_bus(1), gpu_on_bus(2)) == 50);
  BOOST_TEST(mbps(gpu_on_bus(1), gpu_on_bus(3)) == 0);
  BOOST_TEST(mbps(gpu_on_bus(1), gpu_on_bus(1)) == 0);
}

BOOST_AUTO_TEST_CASE(gpus_on_switches_are_linked_at_the_slower_ones_rate) {
  facts.switch_links = {{gpu_on_bus(1), 300}};
  BOOST_TEST(!Topology(facts).has_links());
  facts.switch_links.push_back({gpu_on_bus(4), 250});
  BOOST_TEST(Topology(facts).has_links());
  BOOST_TEST(mbps(gpu_on_bus(1), gpu_on_bus(4)) == 250);
  BOOST_TEST(mbps(gpu_on_bus(1), gpu_on_bus(2)) == 0);
}

BOOST_AUTO_TEST_CASE(partitions_have_their_devices_links_and_a_stronger_one) {
  BOOST_TEST(mbps(gpu_on_bus(1, 0), gpu_on_bus(1, 1)) > 0);
  facts.gpu_links = {{gpu_on_bus(1), gpu_on_bus(2), 900'000},
                     {gpu_on_bus(1, 0), gpu_on_bus(1, 1), 100'000}};
  BOOST_TEST(mbps(gpu_on_bus(1, 0), gpu_on_bus(1, 1)) > 900'000);
  BOOST_TEST(mbps(gpu_on_bus(1, 1), gpu_on_bus(2)) == 900'000);
  BOOST_TEST(mbps(gpu_on_bus(1, 1), gpu_on_bus(2, 3)) == 900'000);
}

BOOST_AUTO_TEST_CASE(a_partition_or_an_unidentified_device_is_located) {
  facts.unidentified_devices = {slot(2, {9}), slot(1, {8})};
  const Topology machine(facts);
  BOOST_TEST(machine.locate(gpu_on_bus(4, 2))->numa.value() == 3);
  BOOST_TEST(machine.locate(gpu_on_bus(9))->local_cpus == CpuSet::parse("8-11"));
  BOOST_TEST(machine.locate(gpu_on_bus(7)) == nullptr);
}

BOOST_AUTO_TEST_CASE(the_memory_beside_cpus) {
  facts.numa_nodes[2].has_memory = false;
  facts.numa_nodes.push_back({4, facts.numa_nodes[0].cpus});
  facts.numa_nodes.push_back({.id = 5, .nearest = 1, .memory = MemoryKind::high_bandwidth});
  facts.numa_nodes.push_back({.id = 6, .nearest = 1});
  facts.numa_nodes.push_back({.id = 7, .cpus = facts.cpus, .memory = MemoryKind::special});
  const Topology machine(facts);
  BOOST_TEST(machine.memory_of({0}) == (std::vector{0, 4}));
  BOOST_TEST(machine.memory_of({3, 4}) == (std::vector{0, 1, 4}));
  BOOST_TEST(machine.memory_of({8}) == std::vector{3});
  BOOST_TEST(machine.hbm_of({3, 4}) == std::vector{5});
  BOOST_TEST(machine.hbm_of({3}).empty());
}

BOOST_AUTO_TEST_CASE(the_default_nics_are_the_fast_ports_of_one_fabric) {
  using enum Fabric;
  BOOST_TEST(defaults({{roce, 400}, {roce, 25}, {roce, 200}, {roce, 201}}) == "03");
  BOOST_TEST(defaults({{ethernet, 1}, {ethernet, 25}, {ethernet, 0}}) == "12");
  BOOST_TEST(defaults({{infiniband, 100}, {roce, 400}, {ethernet, 800}}) == "1");
  BOOST_TEST(defaults({{roce, 0}, {efa, 0}, {slingshot, 0}, {slingshot, 0}}) == "23");
  BOOST_TEST(defaults({{roce, 25}, {slingshot, 0}}) == "1");
  BOOST_TEST(defaults({{roce, 200}, {infiniband, 200}}) == "1");
  BOOST_TEST(defaults({{infiniband, 200}, {roce, 200}, {roce, 200}}) == "12");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
