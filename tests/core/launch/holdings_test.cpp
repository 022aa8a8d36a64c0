#include "core/launch/holdings.hpp"

#include <algorithm>
#include <rankfit/audit.hpp>
#include <rankfit/plan.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "core/job/near.hpp"
#include "core/launch/launcher_advice.hpp"
#include "core/launch/slurm.hpp"
#include "tests/core/fixtures.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

Topology with_quota(const char* preset, double quota) {
  MachineFacts facts = testing::preset(preset).facts();
  facts.cpu_quota = quota;
  return Topology(facts);
}

/// An unbound process that sees the GPUs with these indexes.
struct Process {
  Process(const Topology& topology, const std::vector<int>& gpus, const CpuSet& cpus,
          const CpuSet& allowed)
      : facts(rank_on(topology, cpus, gpus)),
        machine(topology, ProcessFacts{"n", cpus, allowed}),
        devices(facts.devices) {}
  Process(const Topology& topology, const std::vector<int>& gpus)
      : Process(topology, gpus, topology.cpus(), topology.cpus()) {}

  NodeOutcome placed(int count, const PlaceOptions& options = {CpuPolicy::divide}) {
    return place_copies(observe_rank(0, sources, options.plan), count, sources, options);
  }

  RankFacts facts;
  testing::FakeTopologySource machine;
  testing::FakeDeviceSource devices;
  RankSources sources{machine, devices};
};

std::string threads_of(const NodeOutcome& node, int rank, const Environment& inherited = {}) {
  const EnvironmentChanges changes =
      program_environment(node, rank, inherited, LauncherKind::none, {});
  if (!changes.findings.empty()) return changes.findings.front().code;
  return changes.variables.at("OMP_NUM_THREADS").value_or("");
}

std::string requests_in(const Environment& environment) {
  std::string line;
  for (const Setting& setting : slurm::requests(environment))
    line += setting.name + '=' + setting.value + ' ';
  return line;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(holdings)

BOOST_AUTO_TEST_CASE(ranks_share_a_quota_and_each_keeps_a_thread) {
  for (const auto& [quota, each] : {std::pair(1.5, "1"), {9.9, "2"}, {16, "4"}, {40, "6"}}) {
    const NodeOutcome node = Process(with_quota("juwels-booster", quota), {0, 1, 2, 3}).placed(4);
    for (int rank = 0; rank < 4; ++rank) {
      BOOST_TEST(threads_of(node, rank) == each);
      BOOST_TEST(node.plan.ranks[rank].cores == 6);
    }
    BOOST_TEST(finding(node.plan, "cpu-quota").empty() == (quota == 40));
  }
  const NodeOutcome node = Process(with_quota("juwels-booster", 8), {0, 1, 2, 3}).placed(4);
  BOOST_TEST(threads_of(node, 0, {{"OMP_NUM_THREADS", "3"}}) == "omp-exceeds-share");
}

BOOST_AUTO_TEST_CASE(the_audit_warns_when_threads_exceed_the_quota) {
  const Topology machine = with_quota("juwels-booster", 8);
  const auto severity_with = [&](std::size_t threads) -> std::string_view {
    std::vector<RankState> states;
    for (const Placement& rank : plan(machine).ranks)
      states.push_back({rank.rank,
                        {"n", rank.cpus, machine.cpus()},
                        rank_on(machine, rank.cpus, std::vector{rank.rank}).devices,
                        {threads, rank.cpus}});
    const std::vector<Finding> findings = audit(machine, states).plan.findings;
    const auto found = std::ranges::find(findings, "threads-throttled", &Finding::code);
    return found == findings.end() ? "none" : to_string(found->severity);
  };
  BOOST_TEST(severity_with(2) == "none");
  BOOST_TEST(severity_with(3) == "warning");
}

BOOST_AUTO_TEST_CASE(a_pod_without_a_cpuset_gets_its_gpus_numa_nodes) {
  const Topology machine = with_quota("two-socket", 4);
  const CpuSet& socket = machine.gpus()[0].location.local_cpus;
  Process pod(machine, {0, 1});
  const NodeOutcome node = pod.placed(2);
  for (const Placement& rank : node.plan.ranks) {
    BOOST_TEST(rank.cpus == socket);
    BOOST_TEST(rank.threads() == 2);
  }
  BOOST_TEST(std::ranges::count(node.plan.findings, Severity::warning, &Finding::severity) == 0);
  BOOST_TEST(plan_near(pod.sources, "1", {CpuPolicy::divide}, false).ranks.at(0).cpus == socket);
  // The user's own choice of CPUs stands.
  BOOST_TEST(pod.placed(2, {.cpu_policy = CpuPolicy::divide, .plan = {.cpus = socket}})
                 .plan.ranks[0]
                 .cpus != socket);
}

BOOST_AUTO_TEST_CASE(near_keeps_all_of_a_cpuset_that_is_the_workers_alone) {
  const Topology machine = testing::preset("juwels-booster");
  const CpuSet cpuset = CpuSet::parse("12-23");
  Process pod(machine, {0}, cpuset, cpuset);
  BOOST_TEST(plan_near(pod.sources, "0", {CpuPolicy::divide}, false).ranks.at(0).cpus == cpuset);
  BOOST_TEST(plan_near(pod.sources, "0", {CpuPolicy::divide}, true).ranks.at(0).cores < 12);
}

BOOST_AUTO_TEST_CASE(near_works_on_a_machine_that_shows_no_pci_devices) {
  const Topology known = testing::preset("two-socket");
  MachineFacts facts = known.facts();
  facts.gpus.clear();
  facts.gpu_links.clear();
  const testing::FakeTopologySource machine{Topology(facts)};
  const testing::FakeDeviceSource devices(known);
  RankSources sources(machine, devices);
  const Placement first = plan_near(sources, "0", {CpuPolicy::divide}).ranks.at(0);
  const Placement last = plan_near(sources, "3", {CpuPolicy::divide}).ranks.at(0);
  BOOST_TEST(last.gpus.at(0).ordinal == 3);
  BOOST_TEST(!first.cpus.intersects(last.cpus));
}

BOOST_AUTO_TEST_CASE(a_rank_is_not_moved_away_from_memory_that_it_is_bound_to) {
  const Topology machine = testing::preset("two-socket");
  const CpuSet& socket = machine.packages().at(0);
  const auto cpus_with = [&](const char* policy) {
    Process rank(machine, {3}, {socket.first()}, machine.cpus());
    Settings settings(Use::run);
    settings.set(std::vector<OptionSetting>{{"cpus", "all"}, {"mem", policy}});
    const PlaceOptions options =
        within_holdings({.bound_memory = {0}}, "", rank.sources, settings, CpuPolicy::divide);
    return rank.placed(1, options).plan.ranks.at(0).cpus;
  };
  BOOST_TEST(socket.includes(cpus_with("none")));
  BOOST_TEST(!socket.intersects(cpus_with("local")));
}

BOOST_AUTO_TEST_CASE(what_srun_was_told_is_a_request) {
  BOOST_TEST(requests_in({{"SLURMD_TRES_BIND", "gpu:per_task:2"}}) == "gpus-per-rank=2 ");
  BOOST_TEST(requests_in({{"SLURM_TRES_BIND", "gres/nic:closest+gres/gpu:verbose,per_task:4"}}) ==
             "gpus-per-rank=4 ");
  BOOST_TEST(requests_in({{"SLURM_TRES_PER_TASK", "cpu=4,gres/gpu:a100=2"}}) == "gpus-per-rank=2 ");
  BOOST_TEST(requests_in({{"SLURM_GPUS_PER_TASK", "a100:3"}}) == "gpus-per-rank=3 ");
  BOOST_TEST(requests_in({{"SLURMD_TRES_BIND", "gpu:mask_gpu:0x3,0xc"}}) == "gpus-per-rank=all ");
  BOOST_TEST(requests_in({{"SLURMD_TRES_BIND", "gpu:map_gpu:3,2"}, {"SLURM_MEM_BIND_TYPE", "none"}})
                 .empty());
  BOOST_TEST(requests_in({{"SLURM_THREADS_PER_CORE", "1"}, {"SLURM_MEM_BIND_TYPE", "local"}}) ==
             "no-smt=true mem=local ");
  BOOST_TEST(requests_in({{"SLURM_MEM_BIND_TYPE", "map_mem:"}}) == "mem=none ");
}

BOOST_AUTO_TEST_CASE(a_step_that_keeps_few_of_its_cores_is_told) {
  Process step(testing::preset("juwels-booster"), {0, 1});
  const std::optional<Finding> told = cores_given_up(step.placed(3), {});
  BOOST_TEST(mentions(told.value().message,
                      "the step has 48 cores on this node, and its ranks keep only 12"));
  const PlaceOptions asking{.cpu_policy = CpuPolicy::divide, .plan = {.cores_per_rank = 3}};
  BOOST_TEST(!cores_given_up(step.placed(3, asking), asking.plan).has_value());
}

BOOST_AUTO_TEST_CASE(flux_is_advised_in_cores) {
  NodeOutcome node = Process(testing::preset("juwels-booster"), {0, 1, 2, 3}).placed(4);
  for (RankFacts& rank : node.facts) rank.process.cpus = {rank.rank, rank.rank + 48};
  BOOST_TEST(mentions(narrow_binding(node, {}, LauncherKind::flux).value().message,
                      "--cores-per-task=12 "));
}

BOOST_AUTO_TEST_CASE(cuda_is_told_its_order_only_where_that_keeps_the_lists_meaning) {
  NodeOutcome node = Process(testing::preset("juwels-booster"), {0, 1, 2, 3}).placed(4);
  const auto variables = [&](const EnvironmentRequest& request = {}) {
    return program_environment(node, 1, {{"CUDA_VISIBLE_DEVICES", "0,1,2,3"}}, LauncherKind::slurm,
                               request)
        .variables;
  };
  BOOST_TEST(!variables().contains("CUDA_DEVICE_ORDER"));
  VisibleGpus& devices = node.facts[1].devices;
  devices.is_complete = true;
  BOOST_TEST(variables().at("CUDA_DEVICE_ORDER").value() == "PCI_BUS_ID");
  BOOST_TEST(!variables({.exposure = Exposure::keep}).contains("CUDA_VISIBLE_DEVICES"));
  devices.is_behind_mps = true;
  for (RankFacts& rank : node.facts) {
    for (VisibleGpu& gpu : rank.devices.gpus) gpu.uuid = "GPU-" + to_string(gpu.id);
  }
  BOOST_TEST(variables().at("CUDA_VISIBLE_DEVICES").value() == devices.gpus[1].uuid);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
