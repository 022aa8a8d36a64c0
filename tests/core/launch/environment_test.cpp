#include "core/launch/nesting.hpp"
#include "tests/core/launch/outcomes.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

using Rule = OmpThreads::Rule;

std::string with_nics(const std::vector<PlacedNic>& nics) {
  NodeOutcome node;
  add_rank(node);
  node.plan.ranks[0].nics = nics;
  EnvironmentChanges changes =
      program_environment(node, 0, {}, LauncherKind::none, {.ucx = true, .ofi = true});
  std::erase_if(changes.variables, [](const auto& variable) {
    return !variable.first.starts_with("FI_") && !variable.first.starts_with("UCX_") &&
           !variable.first.starts_with("NCCL_");
  });
  return spelt(changes);
}

/// For a rank with two cores of two threads each.
EnvironmentChanges for_four_cpus(const Environment& inherited, OmpThreads threads = {},
                                 LauncherKind launcher = LauncherKind::none) {
  NodeOutcome node;
  add_rank(node);
  node.plan.ranks[0].cpus = CpuSet::parse("0-3");
  return program_environment(node, 0, inherited, launcher, {.omp_threads = threads});
}

std::string thread_count(EnvironmentChanges changes) {
  std::erase_if(changes.variables, [](const auto& one) { return one.first != "OMP_NUM_THREADS"; });
  return spelt(changes);
}

Environment changed(Environment environment, const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes.variables) {
    environment.erase(name);
    if (value) environment.emplace(name, *value);
  }
  return environment;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(environment)

BOOST_AUTO_TEST_CASE(by_default_holds_the_placement_and_nothing_for_transports) {
  NodeOutcome node;
  add_rank(node, three_gpus(), {0});
  add_rank(node, three_gpus(), {2, 1});
  node.plan.ranks[1].nics = {{.name = "mlx5_1"}, {.name = "mlx5_2"}};
  EnvironmentChanges changes = program_environment(node, 1, {}, LauncherKind::open_mpi, {});
  node.plan.ranks[1].cores = 2;
  BOOST_TEST(spelt(program_environment(node.plan.ranks[1], node.facts[1].devices, {}, {})) ==
             spelt(changes));
  changes.variables.erase("RANKFIT_SET");
  BOOST_TEST(spelt(changes) ==
             "CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=2,1 MV2_ENABLE_AFFINITY=0 "
             "MVP_ENABLE_AFFINITY=0 OMP_NUM_THREADS=2 RANKFIT_CPUS=2-3 "
             "RANKFIT_GPUS=0000:03:00.0,0000:02:00.0 RANKFIT_NICS=mlx5_1,mlx5_2");
}

BOOST_AUTO_TEST_CASE(what_the_user_set_stays) {
  NodeOutcome node;
  add_rank(node);
  const Environment set{{"OMP_NUM_THREADS", "1"},
                        {"MV2_ENABLE_AFFINITY", "1"},
                        {"MVP_ENABLE_AFFINITY", "1"},
                        {"OMP_PROC_BIND", "spread"}};
  BOOST_TEST(spelt(program_environment(node, 0, set, LauncherKind::none, {.omp = true})) ==
             "OMP_PLACES=cores RANKFIT_CPUS=0-1 RANKFIT_GPUS= RANKFIT_NICS= "
             "RANKFIT_SET=OMP_PLACES=cores");
}

BOOST_AUTO_TEST_CASE(each_rule_gives_its_thread_count) {
  const Environment three{{"OMP_NUM_THREADS", "3"}};
  BOOST_TEST(thread_count(for_four_cpus({})) == "OMP_NUM_THREADS=2");
  BOOST_TEST(thread_count(for_four_cpus(three)).empty());
  BOOST_TEST(thread_count(for_four_cpus(three, {Rule::cores, 0, true})) == "OMP_NUM_THREADS=2");
  BOOST_TEST(thread_count(for_four_cpus(three, {Rule::cpus, 0, true})) == "OMP_NUM_THREADS=4");
  BOOST_TEST(thread_count(for_four_cpus(three, {Rule::number, 7, true})) == "OMP_NUM_THREADS=7");
  BOOST_TEST(thread_count(for_four_cpus(three, {Rule::keep, 0, true})).empty());
  BOOST_TEST(thread_count(for_four_cpus({}, {Rule::keep, 0, true})).empty());
}

BOOST_AUTO_TEST_CASE(an_inherited_count_that_does_not_suit_the_share_is_a_finding) {
  for (const char* count : {"5", " 8,2"}) {
    BOOST_TEST(thread_count(for_four_cpus({{"OMP_NUM_THREADS", count}})) == " !omp-exceeds-share");
  }
  const Environment one{{"OMP_NUM_THREADS", "1"}};
  BOOST_TEST(thread_count(for_four_cpus(one, {}, LauncherKind::torchrun)) == " !omp-one-thread");
  BOOST_TEST(thread_count(for_four_cpus(one, {}, LauncherKind::hydra)).empty());
}

BOOST_AUTO_TEST_CASE(transports_are_steered_on_request_and_nccl_never) {
  const auto nic = [](const char* name, Fabric fabric) {
    return PlacedNic{.name = name, .fabric = fabric, .port = 2};
  };
  BOOST_TEST(with_nics({nic("mlx5_0", Fabric::infiniband), nic("mlx5_3", Fabric::infiniband)}) ==
             "FI_VERBS_DEVICE_NAME=mlx5_0 UCX_NET_DEVICES=mlx5_0:2,mlx5_3:2 !nic-unset");
  BOOST_TEST(with_nics({nic("efa_0", Fabric::efa), nic("efa_1", Fabric::efa)}) ==
             "FI_EFA_IFACE=efa_0,efa_1 UCX_NET_DEVICES=efa_0:2,efa_1:2");
  BOOST_TEST(with_nics({nic("eth0", Fabric::ethernet), nic("eth1", Fabric::ethernet)}) ==
             "FI_TCP_IFACE=eth0 UCX_NET_DEVICES=eth0,eth1 !nic-unset");
  BOOST_TEST(with_nics({nic("0000:00:00.0", Fabric::roce)}) == " !nic-unset !nic-unset");
}

BOOST_AUTO_TEST_CASE(a_transport_gets_the_name_that_it_takes) {
  const auto asked_as = [](const char* name, Fabric fabric, std::vector<std::string> names) {
    return with_nics({{.name = name, .fabric = fabric, .names = std::move(names)}});
  };
  BOOST_TEST(asked_as("ib0", Fabric::infiniband, {"mlx5_4", "ib0"}) ==
             "FI_VERBS_DEVICE_NAME=mlx5_4 UCX_NET_DEVICES=mlx5_4:1");
  BOOST_TEST(asked_as("eth1", Fabric::ethernet, {"eth0", "eth1"}) ==
             "FI_TCP_IFACE=eth1 UCX_NET_DEVICES=eth1");
  BOOST_TEST(asked_as("hsn2", Fabric::slingshot, {"hsn2", "cxi0"}) ==
             "FI_CXI_DEVICE_NAME=cxi0 !nic-unset");
  BOOST_TEST(asked_as("hsn2", Fabric::slingshot, {"hsn2"}) == " !nic-unset !nic-unset");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(nesting)

BOOST_AUTO_TEST_CASE(an_outer_runs_thread_count_is_not_taken_for_the_users) {
  Environment inner = changed({}, for_four_cpus({}, {Rule::number, 8, true}));
  BOOST_TEST(thread_count(for_four_cpus(inner)) == "OMP_NUM_THREADS=2");
  BOOST_TEST(thread_count(for_four_cpus(inner, {Rule::keep})) == "-OMP_NUM_THREADS");
  BOOST_TEST(is_set_by_outer_run(changed(inner, for_four_cpus(inner)), "OMP_NUM_THREADS"));
  inner["OMP_NUM_THREADS"] = "3";
  BOOST_TEST(thread_count(for_four_cpus(inner)).empty());
  BOOST_TEST(!is_set_by_outer_run(changed(inner, for_four_cpus(inner)), "OMP_NUM_THREADS"));
}

BOOST_AUTO_TEST_CASE(only_another_job_started_by_the_placed_process_is_confined) {
  EnvironmentChanges outer = for_four_cpus({});
  record_process(outer, {"node0", 40, "outer"});
  const auto share = [&](const PlacedProcess& own, int parent) {
    return outer_run(changed({}, outer), own, [&] { return std::vector<Ancestor>{{parent}}; }).cpus;
  };
  BOOST_TEST(to_string(share({"node0", 41, "inner"}, 40).value()) == "0-3");
  BOOST_TEST(share({"node0", 40, ""}, 1).has_value());
  BOOST_TEST(!share({"node0", 41, "outer"}, 40));
  BOOST_TEST(!share({"node0", 41, "inner"}, 1));
  BOOST_TEST(!share({"node1", 41, "inner"}, 40));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
