#include <fmt/format.h>

#include <cstdlib>
#include <rankfit/plan.hpp>

#include "api/machine/chosen_topology.hpp"
#include "backends/topology_source/live/mlx5.hpp"
#include "tests/backends/topology_source/fake_sysfs.hpp"
#include "tests/backends/topology_source/samples.hpp"

namespace rankfit::tests {
namespace {

struct Gb300 : FakeSysfs {
  /// A GPU that shares a switch with a Data Direct function, in the domain 8 + `index`, and a NIC
  /// in the domain `index`.
  void add_gpu_and_nic(int index, int numa) const {
    const std::string below_switch = fmt::format(
        "pci{0:04x}:00/{0:04x}:00:00.0/{0:04x}:01:00.0/{0:04x}:02:0{{}}.0/{0:04x}:0{{}}:00.0",
        8 + index);
    add_device(fmt::format(fmt::runtime(below_switch), 0, 3), "080100 15b3 2100", numa);
    add_device(fmt::format(fmt::runtime(below_switch), 1, 6), "030200 10de 31c2", numa);
    const std::string nic =
        add_device(fmt::format("pci{0:04x}:00/{0:04x}:00:00.0/{0:04x}:03:00.0", index),
                   "020700 15b3 1023", numa);
    add_verbs(nic, fmt::format("mlx5_{}", index), "4: ACTIVE", "800 Gb/sec", "InfiniBand");
  }
};

std::string planned_nics(const Topology& machine) {
  std::string text;
  for (const Placement& rank : plan(machine).ranks)
    text += fmt::format("{} {}; ", rank.nics.at(0).name, to_string(rank.nics.at(0).path));
  return text;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(data_direct, Gb300)

BOOST_AUTO_TEST_CASE(a_nic_is_near_the_gpu_of_its_function) {
  add_gpu_and_nic(0, 0);
  add_gpu_and_nic(1, 0);
  BOOST_TEST(planned_nics(load()) == "mlx5_0 PHB; mlx5_1 PHB; ");
  BOOST_TEST(mentions(load().facts().assumptions.at(0), "0008:03:00.0, 0009:03:00.0"));

  write("data-direct.txt", "mlx5_0 0009:03:00.0\r\nmlx5_1\t0008:03:00.0");
  const TempDir saved;
  capture_chosen_topology(root(), saved.path());
  BOOST_TEST(planned_nics(load_topology(saved.path())) == "mlx5_1 PIX; mlx5_0 PIX; ");

  write("data-direct.txt", "mlx5_0");
  BOOST_TEST(
      fails_with(ErrorKind::input, "data-direct.txt: line 1", [&] { load_topology(root()); }));
}

BOOST_AUTO_TEST_CASE(the_only_nic_and_function_of_a_numa_node_are_a_pair) {
  add_gpu_and_nic(0, 0);
  add_gpu_and_nic(1, 1);
  BOOST_TEST(planned_nics(load()) == "mlx5_0 PIX; mlx5_1 PIX; ");
}

BOOST_AUTO_TEST_CASE(libmlx5_names_the_function_of_each_nic_that_has_one) {
  ::setenv("STAND_IN_DATA_DIRECT", "mlx5_0=0009:03:00.0,mlx5_1=,mlx5_2=0008:03:00.0", 1);
  BOOST_TEST(sysfs::data_direct_text(ask_mlx5_for_data_direct(STAND_IN_MLX5, STAND_IN_MLX5)) ==
             "mlx5_0 0009:03:00.0\nmlx5_2 0008:03:00.0\n");
  BOOST_TEST(ask_mlx5_for_data_direct(STAND_IN_MLX5, "libgone.so").empty());
}

BOOST_AUTO_TEST_CASE(an_nccl_file_lists_the_function_as_a_nic_of_its_own) {
  const std::string text =
      edited(edited(nccl_sample, "mlx5_0", "mlx5_0_dma"), R"(<cpu numaid="1" affinity="0000000c">)",
             R"(<cpu numaid="1" affinity="0000000c"><pci busid="0000:90:00.0" class="0x020700">)"
             R"(<nic><net name="mlx5_0" speed="200000"/></nic></pci>)");
  const Topology machine = load_text(text);
  BOOST_TEST(machine.nics().size() == 1U);
  BOOST_TEST(to_string(best_nic_for_gpu(machine, machine.gpus().at(0).id)->path.type) == "PIX");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
