#include <rankfit/audit.hpp>
#include <rankfit/load_topology.hpp>
#include <rankfit/plan.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>
#include <set>

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// The ranks as `rankfit run` leaves them: each sees its own GPUs and uses its own NICs.
std::vector<RankState> running(const Topology& topology, const Plan& planned) {
  std::vector<RankState> ranks;
  for (const Placement& rank : planned.ranks) {
    std::vector<GpuId> gpus(rank.gpus.size());
    std::ranges::transform(rank.gpus, gpus.begin(), &PlacedGpu::id);
    RankState state{.rank = rank.rank,
                    .process = {"host", rank.cpus, topology.allowed_cpus()},
                    .devices = testing::FakeDeviceSource(topology, gpus).visible_gpus(),
                    .threads = {topology.cores_of(rank.cpus).size(), rank.cpus}};
    for (const PlacedNic& nic : rank.nics) state.nics.push_back(nic.name);
    ranks.push_back(std::move(state));
  }
  return ranks;
}

void expect_no_warning(const Topology& topology, int ranks, const PlanOptions& options) {
  for (const Finding& finding :
       audit(topology, running(topology, plan(topology, ranks, options))).plan.findings) {
    BOOST_TEST((finding.severity == Severity::note), ranks << " ranks x " << options.gpus_per_rank
                                                           << " GPUs: " << finding.code << ": "
                                                           << finding.message);
  }
}

void expect_clean_plans(const Topology& topology) {
  const int gpus = static_cast<int>(topology.gpus().size());
  const int cores = static_cast<int>(topology.cores_of(topology.allowed_cpus()).size());
  const int cpus = topology.allowed_cpus().size();
  std::set<int> counts{gpus, gpus + 1, 2 * gpus, cores / 2, cores - 1, cores, cores + 1, cpus + 3};
  for (int ranks = 1; ranks <= 9; ++ranks) counts.insert(ranks);
  for (const int ranks : counts) {
    if (ranks > 0) expect_no_warning(topology, ranks, {.oversubscribe = ranks > cpus});
  }
  if (gpus >= 4) expect_no_warning(topology, gpus / 2, {.gpus_per_rank = 2});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(plans)

BOOST_AUTO_TEST_CASE(no_automatic_plan_for_a_preset_has_a_warning) {
  for (const auto& name : testing::preset_names()) {
    BOOST_TEST_CONTEXT(name) { expect_clean_plans(testing::preset(name)); }
  }
}

BOOST_AUTO_TEST_CASE(a_rank_with_several_gpus_is_given_the_nic_of_the_nearest) {
  const Topology machine = testing::preset("juwels-booster");
  const auto rank_with = [&](int rank, int cpu) {
    const std::size_t first = rank == 0 ? 0 : 2;
    const testing::FakeDeviceSource pair(machine,
                                         {machine.gpus()[first].id, machine.gpus()[first + 1].id});
    return RankState{rank, {"node", {cpu}, machine.cpus()}, pair.visible_gpus()};
  };
  const Plan judged = audit(machine, std::vector{rank_with(0, 6), rank_with(1, 30)}).plan;
  BOOST_TEST(judged.ranks.at(0).nics.at(0).name == "mlx5_1");
  BOOST_TEST(judged.ranks.at(1).nics.at(0).name == "mlx5_3");
  BOOST_TEST(std::ranges::count(judged.findings, "gpu-nic-remote", &Finding::code) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(plans_corpus)

BOOST_AUTO_TEST_CASE(no_automatic_plan_for_a_real_machine_has_a_warning) {
  std::vector files{corpus_file("odd/chimera-mixed-nvidia-amd.xml")};
  for (const auto& file : std::filesystem::directory_iterator(corpus_file("hwloc"))) {
    files.push_back(file);
  }
  BOOST_TEST(files.size() > 10U);
  for (const std::filesystem::path& file : files) {
    BOOST_TEST_CONTEXT(file.filename()) { expect_clean_plans(load_topology(file)); }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
