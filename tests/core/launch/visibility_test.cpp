#include "core/launch/gpu_visibility.hpp"
#include "tests/core/launch/outcomes.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

std::string by_uuid(const NodeOutcome& node, int rank, Exposure exposure) {
  return spelt(gpu_visibility(node, rank, {}, LauncherKind::none,
                              {.exposure = exposure, .gpu_names = GpuNames::uuid}));
}

std::string by_default(const NodeOutcome& node, int rank, const Environment& inherited = {},
                       LauncherKind launcher = LauncherKind::none) {
  return spelt(gpu_visibility(node, rank, inherited, launcher, {}));
}

NodeOutcome one_rank(const std::vector<VisibleGpu>& visible, const std::vector<int>& ordinals) {
  NodeOutcome node;
  add_rank(node, visible, ordinals);
  return node;
}

const std::string in_pci_order = "CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=";

}  // namespace

BOOST_AUTO_TEST_SUITE(visibility)

BOOST_AUTO_TEST_CASE(each_exposure_has_its_order) {
  NodeOutcome node = one_rank(three_gpus(), {2});
  add_rank(node, {nth_gpu(1), nth_gpu(2), nth_gpu(0)}, {0});
  BOOST_TEST(by_uuid(node, 1, Exposure::own) == "CUDA_VISIBLE_DEVICES=GPU-1");
  BOOST_TEST(by_uuid(node, 0, Exposure::first) == "CUDA_VISIBLE_DEVICES=GPU-2,GPU-0,GPU-1");
  for (const int rank : {0, 1}) {
    BOOST_TEST(by_uuid(node, rank, Exposure::ranked) == "CUDA_VISIBLE_DEVICES=GPU-2,GPU-1,GPU-0");
  }
}

BOOST_AUTO_TEST_CASE(ranked_is_the_default_where_the_program_will_index_by_local_rank) {
  NodeOutcome node = one_rank(three_gpus(), {2});
  add_rank(node, three_gpus(), {1});
  add_rank(node);
  BOOST_TEST(by_default(node, 1, {{"LOCAL_RANK", "1"}}) == in_pci_order + "2,1,0");
  BOOST_TEST(by_default(node, 1, {}, LauncherKind::horovod) == in_pci_order + "2,1,0");
  BOOST_TEST(by_default(node, 1, {{"LOCAL_RANK", "0"}}, LauncherKind::torchrun) ==
             in_pci_order + "1");
  BOOST_TEST(by_default(node, 2, {{"LOCAL_RANK", "2"}}).empty());
}

BOOST_AUTO_TEST_CASE(where_no_order_serves_ranked_is_refused_and_the_default_warns) {
  const auto check = [](const NodeOutcome& node, std::string_view cause) {
    for (const int rank : {0, 1}) {
      BOOST_TEST(
          fails_with(ErrorKind::input, cause, [&] { by_uuid(node, rank, Exposure::ranked); }));
      BOOST_TEST(by_default(node, rank, {{"LOCAL_RANK", std::to_string(rank)}}) ==
                 by_default(node, rank) + (rank == 0 ? "" : " !gpu-not-ranked"));
    }
  };
  NodeOutcome crowded;
  NodeOutcome apart;
  NodeOutcome sharing;
  NodeOutcome intel;
  NodeOutcome without;
  for (const int rank : {0, 1}) {
    add_rank(crowded, {nth_gpu(0)}, {0});
    add_rank(apart, {nth_gpu(rank)}, {0});
    add_rank(sharing, three_gpus(), {1});
    add_rank(intel, three_gpus(Vendor::intel), {1 - rank});
    add_rank(without);
  }
  check(crowded, "2 ranks for 1 GPU");
  check(apart, "see different GPUs");
  check(sharing, "local rank 1 has no GPU to itself");
  check(intel, "not reorder");
  BOOST_TEST(by_uuid(without, 1, Exposure::ranked).empty());
}

BOOST_AUTO_TEST_CASE(cuda_gets_indexes_only_where_they_are_sure) {
  const NodeOutcome fastest_first = one_rank({nth_gpu(2), nth_gpu(0), nth_gpu(1)}, {0});
  BOOST_TEST(by_default(fastest_first, 0) == in_pci_order + "2");
  const auto given = [&](const char* list) {
    return by_default(fastest_first, 0, {{"CUDA_VISIBLE_DEVICES", list}});
  };
  BOOST_TEST(given("5, 7,6") == "CUDA_VISIBLE_DEVICES=5");
  BOOST_TEST(given("GPU-2,GPU-0,GPU-1") == "CUDA_VISIBLE_DEVICES=GPU-2");
  BOOST_TEST(by_default(fastest_first, 0, {{"CUDA_MPS_PIPE_DIRECTORY", "/mps"}}) ==
             "CUDA_VISIBLE_DEVICES=GPU-2");
  VisibleGpu instance = nth_gpu(0);
  instance.uuid = "MIG-0";
  BOOST_TEST(by_default(one_rank({instance, nth_gpu(1)}, {1}), 0) == "CUDA_VISIBLE_DEVICES=GPU-1");
}

BOOST_AUTO_TEST_CASE(variables_stay_where_nothing_would_change) {
  for (const Vendor vendor : {Vendor::nvidia, Vendor::amd, Vendor::intel}) {
    BOOST_TEST(by_default(one_rank(three_gpus(vendor), {0, 1, 2}), 0).empty());
  }
  BOOST_TEST(by_uuid(one_rank({nth_gpu(1)}, {0}), 0, Exposure::own) ==
             "CUDA_VISIBLE_DEVICES=GPU-1");
}

BOOST_AUTO_TEST_CASE(amd_never_has_rocrs_variable_without_hips) {
  const NodeOutcome amd = one_rank(three_gpus(Vendor::amd), {2, 1});
  const std::string unset = "-CUDA_VISIBLE_DEVICES -GPU_DEVICE_ORDINAL ";
  BOOST_TEST(by_default(amd, 0) == unset + "HIP_VISIBLE_DEVICES=0,1 ROCR_VISIBLE_DEVICES=2,1");
  BOOST_TEST(by_uuid(amd, 0, Exposure::own) ==
             unset + "HIP_VISIBLE_DEVICES=0,1 ROCR_VISIBLE_DEVICES=GPU-2,GPU-1");
  BOOST_TEST(by_default(amd, 0, {{"HIP_VISIBLE_DEVICES", "0,1,2"}}) ==
             unset + "HIP_VISIBLE_DEVICES=2,1");
}

BOOST_AUTO_TEST_CASE(intel_gets_its_ordinals_in_their_order) {
  const NodeOutcome intel = one_rank(three_gpus(Vendor::intel), {2});
  BOOST_TEST(by_uuid(intel, 0, Exposure::own) == "ZE_AFFINITY_MASK=2");
  BOOST_TEST(
      fails_with(ErrorKind::input, "not reorder", [&] { by_uuid(intel, 0, Exposure::first); }));
}

BOOST_AUTO_TEST_CASE(a_uuid_that_another_gpu_of_the_node_has_gives_way_to_the_index) {
  VisibleGpu twin = nth_gpu(5, Vendor::amd);
  twin.uuid = "GPU-1";
  NodeOutcome node = one_rank(three_gpus(Vendor::amd), {1});
  add_rank(node, {twin}, {0});
  BOOST_TEST(mentions(by_uuid(node, 0, Exposure::first), "ROCR_VISIBLE_DEVICES=1,0,2"));
}

BOOST_AUTO_TEST_CASE(a_rank_without_a_gpu_sees_none_and_a_nameless_gpu_is_a_finding) {
  BOOST_TEST(by_default(one_rank(three_gpus(), {}), 0) == "CUDA_VISIBLE_DEVICES=");
  const VisibleGpu nameless{.id = nth_gpu(7).id, .vendor = Vendor::amd};
  BOOST_TEST(by_default(one_rank({nameless, nameless}, {0}), 0) == " !gpu-unnamed");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
