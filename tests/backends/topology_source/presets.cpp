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
  BOOST_TEST(gpu_rows("dgx-h100") ==
             "0 0 mlx5_0 PXB; 0 0 mlx5_3 PXB; 0 0 mlx5_4 PXB; 0 0 mlx5_5 PXB; "
             "1 56 mlx5_6 PXB; 1 56 mlx5_9 PXB; 1 56 mlx5_10 PXB; 1 56 mlx5_11 PXB; ");
  BOOST_TEST(gpu_rows("gb200") ==
             "0 0 mlx5_0 PHB; 0 0 mlx5_0 PHB; 1 72 mlx5_4 PHB; 1 72 mlx5_4 PHB; ");
  BOOST_TEST(gpu_rows("gh200") == "0 0 cxi0 PHB; 1 72 cxi1 PHB; 2 144 cxi2 PHB; 3 216 cxi3 PHB; ");
}

BOOST_AUTO_TEST_CASE(aurora_has_tiles_and_hbm) {
  const Topology machine = testing::preset("aurora");
  BOOST_TEST(machine.gpus().size() == 12U);
  BOOST_TEST(to_string(machine.gpus().at(7).id) == "0001:18:00.0/1");
  BOOST_TEST(machine.facts().numa_nodes.at(3).cpus == CpuSet::parse("52-103,156-207"));
  BOOST_TEST(machine.domains().size() == 2U);
  BOOST_TEST(machine.memory_of({60}) == std::vector{1});
  BOOST_TEST(machine.hbm_of({60}) == std::vector{3});
}

BOOST_AUTO_TEST_CASE(gh200_has_nodes_without_cpus) {
  const Topology machine = testing::preset(" GH200 ");
  BOOST_TEST(machine.facts().numa_nodes.size() == 8U);
  BOOST_TEST(machine.domains().size() == 4U);
}

BOOST_AUTO_TEST_CASE(they_have_their_published_links) {
  const auto row = [](std::string_view name, int from) {
    const Topology machine = testing::preset(name);
    std::string rates;
    for (const Gpu& gpu : machine.gpus()) {
      rates += fmt::format("{} ", machine.link_mbps(machine.gpus()[from].id, gpu.id) / 1000);
    }
    return rates;
  };
  BOOST_TEST(row("frontier", 0) == "0 200 50 0 0 0 100 0 ");
  BOOST_TEST(row("frontier", 5) == "0 50 0 0 200 0 0 50 ");
  BOOST_TEST(row("dgx-1", 0) == "0 25 25 50 50 0 0 0 ");
  BOOST_TEST(row("dgx-1", 6) == "0 0 25 0 25 50 0 50 ");
  BOOST_TEST(row("bridged-pairs", 2) == "0 0 0 300 ");
  BOOST_TEST(row("dgx-a100", 7) == "300 300 300 300 300 300 300 0 ");
  BOOST_TEST(row("dgx-h100", 0) == "0 450 450 450 450 450 450 450 ");
  BOOST_TEST(row("gb200", 3) == "900 900 900 0 ");
  BOOST_TEST(row("mi300x", 1) == "64 0 64 64 64 64 64 64 ");
  BOOST_TEST(row("perlmutter", 1) == "100 0 100 100 ");
  BOOST_TEST(row("gh200", 1) == "150 0 150 150 ");
  BOOST_TEST(row("aurora", 2) == "15 15 0 185 15 15 15 15 15 15 15 15 ");
  BOOST_TEST(!testing::preset("two-socket").has_links());
}

BOOST_AUTO_TEST_CASE(an_unknown_name_lists_them) {
  BOOST_TEST(testing::preset_names().size() == 12U);
  for (const std::string_view name : testing::preset_names()) {
    BOOST_TEST(fails_with(ErrorKind::input, name, [] { testing::preset("summit"); }));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
