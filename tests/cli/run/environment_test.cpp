#include "cli/run/program_environment.hpp"
#include "tests/cli/run/outcomes.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

using cli::Exposure;

/// "A=1 -B": A is set and B is unset.
std::string spelt(const cli::EnvironmentChanges& changes) {
  std::string text;
  for (const auto& [name, value] : changes.variables) {
    text.append(text.empty() ? "" : " ").append(value ? name + '=' + *value : '-' + name);
  }
  return text;
}

std::string shown(const NodeOutcome& node, int rank, Exposure exposure) {
  return spelt(cli::gpu_visibility(node, rank, exposure));
}

std::vector<VisibleGpu> three_gpus(Vendor vendor = Vendor::nvidia) {
  return {nth_gpu(0, vendor), nth_gpu(1, vendor), nth_gpu(2, vendor)};
}

cli::EnvironmentChanges with_nics(Fabric fabric, const std::vector<std::string>& names,
                                  const cli::EnvironmentRequest& request) {
  NodeOutcome node;
  add_rank(node);
  for (const std::string& name : names) {
    node.plan.ranks[0].nics.push_back({.name = name, .fabric = fabric, .port = 2});
  }
  return cli::program_environment(node, 0, {}, LauncherKind::none, request);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(environment)

BOOST_AUTO_TEST_CASE(by_default_holds_the_placement_and_nothing_for_transports) {
  NodeOutcome node;
  add_rank(node, three_gpus(), {0});
  add_rank(node, three_gpus(), {2, 1});
  node.plan.ranks[1].nics = {{.name = "mlx5_1"}, {.name = "mlx5_2"}};
  BOOST_TEST(spelt(cli::program_environment(node, 1, {}, LauncherKind::open_mpi, {})) ==
             "CUDA_VISIBLE_DEVICES=GPU-2,GPU-1 MV2_ENABLE_AFFINITY=0 OMP_NUM_THREADS=2 "
             "RANKFIT_CPUS=2-3 RANKFIT_GPUS=0000:03:00.0,0000:02:00.0 RANKFIT_NICS=mlx5_1,mlx5_2");
}

BOOST_AUTO_TEST_CASE(what_the_user_set_stays) {
  NodeOutcome node;
  add_rank(node);
  const Environment set{
      {"OMP_NUM_THREADS", "7"}, {"MV2_ENABLE_AFFINITY", "1"}, {"OMP_PROC_BIND", "spread"}};
  BOOST_TEST(spelt(cli::program_environment(node, 0, set, LauncherKind::none, {.omp = true})) ==
             "OMP_PLACES=cores RANKFIT_CPUS=0-1 RANKFIT_GPUS= RANKFIT_NICS=");
}

BOOST_AUTO_TEST_CASE(transports_are_steered_on_request_and_nccl_never) {
  const cli::EnvironmentRequest both{.ucx = true, .ofi = true};
  const std::string infiniband = spelt(with_nics(Fabric::infiniband, {"mlx5_0", "mlx5_3"}, both));
  BOOST_TEST(mentions(infiniband, "UCX_NET_DEVICES=mlx5_0:2,mlx5_3:2"));
  BOOST_TEST(mentions(infiniband, "FI_VERBS_DEVICE_NAME=mlx5_0,mlx5_3 "));
  BOOST_TEST(!mentions(infiniband, "NCCL"));
  BOOST_TEST(mentions(spelt(with_nics(Fabric::efa, {"efa_0"}, both)), "FI_EFA_IFACE=efa_0 "));
  const std::string ethernet = spelt(with_nics(Fabric::ethernet, {"eth0", "eth1"}, both));
  BOOST_TEST(mentions(ethernet, "FI_TCP_IFACE=eth0 "));
  BOOST_TEST(mentions(ethernet, "UCX_NET_DEVICES=eth0,eth1"));
}

BOOST_AUTO_TEST_CASE(a_nic_that_a_transport_cannot_name_is_a_finding) {
  const auto slingshot = with_nics(Fabric::slingshot, {"cxi1"}, {.ucx = true, .ofi = true});
  BOOST_TEST(mentions(spelt(slingshot), "FI_CXI_DEVICE_NAME=cxi1 "));
  BOOST_TEST(!mentions(spelt(slingshot), "UCX"));
  BOOST_TEST(slingshot.findings.at(0).code == "nic-unset");
  BOOST_TEST(with_nics(Fabric::roce, {"0000:00:00.0"}, {.ofi = true}).findings.size() == 1);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(visibility)

BOOST_AUTO_TEST_CASE(each_exposure_has_its_order) {
  NodeOutcome node;
  add_rank(node, three_gpus(), {2});
  add_rank(node, {nth_gpu(1), nth_gpu(2), nth_gpu(0)}, {0});
  BOOST_TEST(shown(node, 1, Exposure::own) == "CUDA_VISIBLE_DEVICES=GPU-1");
  BOOST_TEST(shown(node, 0, Exposure::first) == "CUDA_VISIBLE_DEVICES=GPU-2,GPU-0,GPU-1");
  for (const int rank : {0, 1}) {
    BOOST_TEST(shown(node, rank, Exposure::ranked) == "CUDA_VISIBLE_DEVICES=GPU-2,GPU-1,GPU-0");
  }
  BOOST_TEST(mentions(spelt(cli::program_environment(node, 1, {}, LauncherKind::torchrun, {})),
                      "=GPU-2,GPU-1,GPU-0 "));
}

BOOST_AUTO_TEST_CASE(ranked_is_refused_on_every_rank_where_no_order_serves) {
  const auto refused = [](const NodeOutcome& node, std::string_view cause) {
    for (const int rank : {0, 1}) {
      BOOST_TEST(fails_with(ErrorKind::input, cause, [&] { shown(node, rank, Exposure::ranked); }));
    }
  };
  NodeOutcome crowded;
  NodeOutcome apart;
  NodeOutcome sharing;
  NodeOutcome without;
  for (const int rank : {0, 1}) {
    add_rank(crowded, {nth_gpu(0)}, {0});
    add_rank(apart, {nth_gpu(rank)}, {0});
    add_rank(sharing, three_gpus(), {1});
    add_rank(without);
  }
  refused(crowded, "2 ranks for 1 GPU");
  refused(apart, "see different GPUs");
  refused(sharing, "local rank 1 has no GPU to itself");
  BOOST_TEST(shown(without, 1, Exposure::ranked).empty());
}

BOOST_AUTO_TEST_CASE(amd_gets_one_layer_and_intel_its_ordinals) {
  NodeOutcome amd;
  add_rank(amd, three_gpus(Vendor::amd), {1});
  BOOST_TEST(shown(amd, 0, Exposure::own) ==
             "-CUDA_VISIBLE_DEVICES -GPU_DEVICE_ORDINAL -HIP_VISIBLE_DEVICES "
             "ROCR_VISIBLE_DEVICES=GPU-1");
  NodeOutcome intel;
  add_rank(intel, three_gpus(Vendor::intel), {2});
  BOOST_TEST(shown(intel, 0, Exposure::own) == "ZE_AFFINITY_MASK=2");
  for (const Exposure order : {Exposure::first, Exposure::ranked}) {
    BOOST_TEST(fails_with(ErrorKind::input, "not reorder", [&] { shown(intel, 0, order); }));
  }
}

BOOST_AUTO_TEST_CASE(a_uuid_that_another_gpu_of_the_node_has_gives_way_to_the_index) {
  VisibleGpu twin = nth_gpu(5);
  twin.uuid = "GPU-1";
  NodeOutcome node;
  add_rank(node, three_gpus(), {1});
  add_rank(node, {twin}, {0});
  BOOST_TEST(shown(node, 0, Exposure::first) == "CUDA_VISIBLE_DEVICES=1,0,2");
  BOOST_TEST(shown(node, 1, Exposure::own) == "CUDA_VISIBLE_DEVICES=5");
}

BOOST_AUTO_TEST_CASE(a_rank_without_a_gpu_sees_none_and_a_nameless_gpu_is_a_finding) {
  NodeOutcome node;
  add_rank(node, three_gpus());
  add_rank(node, {{.id = nth_gpu(7).id}}, {0});
  BOOST_TEST(shown(node, 0, Exposure::own) == "CUDA_VISIBLE_DEVICES=");
  BOOST_TEST(shown(node, 1, Exposure::own).empty());
  BOOST_TEST(cli::gpu_visibility(node, 1, Exposure::own).findings.at(0).code == "gpu-unnamed");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
