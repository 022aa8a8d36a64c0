#include <fmt/format.h>

#include <rankfit/paths.hpp>

#include "tests/backends/topology_source/fake_sysfs.hpp"

namespace rankfit::tests {
namespace {

struct MixedNode : FakeSysfs {
  /// Adds a device on its own root port, and returns its folder.
  std::string add_card(int bus, const std::string& ids) const {  // NOLINT(modernize-use-nodiscard)
    return add_device(fmt::format("pci0000:00/0000:00:{0:02x}.1/0000:{0:02x}:00.0", bus), ids, 0);
  }

  void add_cpuless_node(int id, const std::string& distances) const {
    write(fmt::format("{}node{}/cpulist", node_folder, id), "");
    write(fmt::format("{}node{}/distance", node_folder, id), distances);
    write(node_folder + "has_memory", fmt::format("0-{}", id));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(unlike, MixedNode)

BOOST_AUTO_TEST_CASE(a_display_card_counts_only_when_alone) {
  add_card(1, "030000 10de 1fb0");
  BOOST_TEST(gpu_ids(load()) == "0000:01:00.0");
  add_card(2, "030000 10de 2684");
  BOOST_TEST(gpu_ids(load()) == "0000:02:00.0");
  BOOST_TEST(load().facts().gpus.at(0).minor);
  BOOST_TEST(!load().has_unlike_gpus());
}

BOOST_AUTO_TEST_CASE(unlike_gpus_all_count_until_one_measures_far_weaker) {
  const std::string card = add_card(1, "030000 10de 2882");
  add_card(2, "030200 10de 20b0");
  write(card + "max_link_width", "8");
  BOOST_TEST(load().gpus().size() == 2U);
  BOOST_TEST(load().has_unlike_gpus());
  write(card + "max_link_width", "4");
  BOOST_TEST(gpu_ids(load()) == "0000:02:00.0");
}

BOOST_AUTO_TEST_CASE(kfd_tells_the_strength_of_a_model_that_is_not_known) {
  for (const auto& [bus, simds] : {std::pair{1, 4}, std::pair{2, 192}}) {
    add_card(bus, fmt::format("030000 1002 77{:02x}", bus));
    write(fmt::format("sys/class/kfd/kfd/topology/nodes/{}/properties", bus),
          fmt::format("simd_count {}\nsimd_per_cu 2\nlocation_id {}", simds, bus << 8));
  }
  BOOST_TEST(gpu_ids(load()) == "0000:02:00.0");
}

BOOST_AUTO_TEST_CASE(an_arc_card_beats_integrated_gpus_of_any_vendor) {
  const std::string integrated = add_device("pci0000:00/0000:00:02.0", "030000 8086 a780", 0);
  BOOST_TEST(load().facts().gpus.empty());
  write(integrated + "class", "0x038000");
  add_card(3, "030000 1002 164e");
  add_card(4, "030000 8086 e20b");
  BOOST_TEST(gpu_ids(load()) == "0000:04:00.0");
  BOOST_TEST(load().facts().gpus.size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_narrow_connectx7_beside_blackwell_gpus_manages_nvswitches) {
  const std::string controller = add_card(1, "020700 15b3 1021");
  write(controller + "max_link_width", "2");
  add_card(2, "020000 1d0f ec20");
  BOOST_TEST(!load().nics().at(0).management);
  add_card(3, "030200 10de 2901");
  const Topology machine = load();
  BOOST_TEST(machine.nics().at(0).management);
  BOOST_TEST((default_nics(machine).at(0)->fabric == Fabric::ethernet));
}

BOOST_AUTO_TEST_CASE(other_accelerators_are_listed) {
  int bus = 0;
  for (const char* ids : {"120000 1da3 1020", "088000 1d0f 7164", "ff0000 1ae0 005e",
                          "0b4000 8086 4940", "088000 8086 2024", "030000 1a03 2000"}) {
    add_card(++bus, ids);
  }
  const Topology machine = load();
  std::string listed;
  for (const Accelerator& each : machine.facts().other_accelerators) {
    listed += each.description + "; ";
  }
  BOOST_TEST(listed ==
             "Intel Gaudi accelerator 1da3:1020; Amazon accelerator 1d0f:7164; "
             "Google accelerator 1ae0:005e; ");
  BOOST_TEST(machine.facts().gpus.empty());
}

BOOST_AUTO_TEST_CASE(nvswitch_management_ports_never_count) {
  for (int function = 0; function < 4; ++function) {
    add_verbs(add_device(fmt::format("pci0000:00/0000:05:00.{}", function), "020700 15b3 1021", 0),
              fmt::format("mlx5_{}", function), "4: ACTIVE", "100 Gb/sec (2X HDR)", "InfiniBand");
  }
  add_verbs(add_card(6, "020000 15b3 1021"), "mlx5_4", "4: ACTIVE", "100 Gb/sec", "Ethernet");
  const Topology machine = load();
  BOOST_TEST(default_nics(machine) == std::vector{&nic_named(machine, "mlx5_4")});
}

BOOST_AUTO_TEST_CASE(isolated_and_low_power_cpus) {
  write(cpu_folder + "isolated", "3,7,9");
  write("sys/devices/cpu_atom/cpus", "2,6");
  write("sys/devices/cpu_lowpower/cpus", "3,7");
  BOOST_TEST(load().facts().isolated_cpus == CpuSet::parse("3,7"));
  BOOST_TEST(load().facts().efficiency_cpus == CpuSet::parse("2-3,6-7"));
}

BOOST_AUTO_TEST_CASE(hbm_is_known_by_its_bandwidth_else_by_its_distance) {
  add_cpuless_node(2, "13 23 10 23 90");
  add_cpuless_node(3, "24 14 24 10 90");
  add_cpuless_node(4, "80 90 90 90 10");
  const CpuSet all = CpuSet::parse("0-7");
  BOOST_TEST(load().hbm_of(all) == std::vector{2});
  for (int node = 0; const char* mbps : {"100000", "100000", "30000", "400000", "900000"}) {
    write(fmt::format("{}node{}/access0/initiators/read_bandwidth", node_folder, node++), mbps);
  }
  BOOST_TEST(load().hbm_of(all) == std::vector{3});
  BOOST_TEST(load().memory_of(all) == (std::vector{0, 1}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
