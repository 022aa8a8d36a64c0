#include <fmt/format.h>

#include <rankfit/paths.hpp>
#include <rankfit/testing/presets.hpp>

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// Each GPU's NUMA node, first near CPU, and best NIC with its path.
std::string gpu_rows(std::string_view name) {
  const Topology machine = testing::preset(name);
  std::string rows;
  for (const Gpu& gpu : machine.gpus()) {
    const NicPath best = best_nic_for_gpu(machine, gpu.id).value();
    rows += fmt::format("{} {} {} {}; ", gpu.location.numa.value(), gpu.location.near_cpus.first(),
                        best.nic->name, to_string(best.path.type));
  }
  return rows;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(presets)

BOOST_AUTO_TEST_CASE(they_have_their_sites_tables) {
  BOOST_TEST(gpu_rows("frontier") ==
             "3 48 cxi0 PHB; 3 56 cxi0 PHB; 1 16 cxi1 PHB; 1 24 cxi1 PHB; "
             "0 0 cxi2 PHB; 0 8 cxi2 PHB; 2 32 cxi3 PHB; 2 40 cxi3 PHB; ");
  BOOST_TEST(gpu_rows("perlmutter") ==
             "3 48 cxi3 PHB; 2 32 cxi2 PHB; 1 16 cxi1 PHB; 0 0 cxi0 PHB; ");
  BOOST_TEST(gpu_rows("juwels-booster") ==
             "3 18 mlx5_0 PIX; 1 6 mlx5_1 PIX; 7 42 mlx5_2 PIX; 5 30 mlx5_3 PIX; ");
  BOOST_TEST(gpu_rows("dgx-a100") ==
             "3 48 mlx5_0 PXB; 3 48 mlx5_0 PXB; 1 16 mlx5_2 PXB; 1 16 mlx5_2 PXB; "
             "7 112 mlx5_6 PXB; 7 112 mlx5_6 PXB; 5 80 mlx5_8 PXB; 5 80 mlx5_8 PXB; ");
  BOOST_TEST(gpu_rows("gh200") == "0 0 cxi0 PHB; 1 72 cxi1 PHB; 2 144 cxi2 PHB; 3 216 cxi3 PHB; ");
}

BOOST_AUTO_TEST_CASE(aurora_has_tiles_and_hbm) {
  const Topology machine = testing::preset("aurora");
  BOOST_TEST(machine.gpus().size() == 12U);
  BOOST_TEST(to_string(machine.gpus().at(7).id) == "0001:18:00.0/1");
  BOOST_TEST(machine.facts().numa_nodes.at(3).cpus == CpuSet::parse("52-103,156-207"));
  BOOST_TEST(machine.domains().size() == 2U);
}

BOOST_AUTO_TEST_CASE(gh200_has_nodes_without_cpus) {
  const Topology machine = testing::preset(" GH200 ");
  BOOST_TEST(machine.facts().numa_nodes.size() == 8U);
  BOOST_TEST(machine.domains().size() == 4U);
}

BOOST_AUTO_TEST_CASE(an_unknown_name_lists_them) {
  BOOST_TEST(testing::preset_names().size() == 9U);
  for (const std::string_view name : testing::preset_names()) {
    BOOST_TEST(fails_with(ErrorKind::input, name, [] { testing::preset("summit"); }));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
