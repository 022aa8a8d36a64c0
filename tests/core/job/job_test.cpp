#include "core/job/job.hpp"

#include <set>

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

namespace {

std::string hosts_of(const Plan& job) {
  return each_rank(job, [](const Placement& rank) { return rank.host; });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(jobs)

BOOST_AUTO_TEST_CASE(ten_thousand_identical_nodes_are_solved_once) {
  int solved = 0;
  const Plan job = plan_job(std::vector<Host>(10'000, {"node", testing::preset("frontier")}),
                            80'000, {}, solved);
  BOOST_TEST(solved == 1);
  BOOST_TEST(job.ranks.back().rank == 79'999);
  BOOST_TEST(job.ranks.back().cpus == job.ranks[7].cpus);
}

BOOST_AUTO_TEST_CASE(ranks_are_spread_by_gpus_and_numbered_as_asked) {
  std::vector<Host> hosts = two_hosts();
  BOOST_TEST(hosts_of(plan(hosts)) == "a a b b");
  BOOST_TEST(hosts_of(plan(hosts, 3)) == "a a b");
  BOOST_TEST(hosts_of(plan(hosts, 1)) == "a");
  BOOST_TEST(hosts_of(plan(hosts, 5, {.rank_by = "node"})) == "a b a b a");
  hosts[1].topology = Topology(with_gpus(machine_of({.cores = 16}), {0}));
  BOOST_TEST(hosts_of(plan(hosts, 6)) == "a a a a b b");
  BOOST_TEST(hosts_of(plan(hosts, 9)) == "a a a a b b b b b");
}

BOOST_AUTO_TEST_CASE(findings_of_alike_nodes_are_joined) {
  const Plan job = plan(two_hosts(), 2);
  BOOST_TEST(job.findings.size() == 2U);
  BOOST_TEST(job.findings.at(0).ranks == std::vector({0, 1}));
}

BOOST_AUTO_TEST_CASE(oversubscribing_may_pass_slots_and_never_max_slots) {
  std::vector<Host> hosts = two_hosts();
  hosts[0].slots = hosts[1].slots = hosts[1].max_slots = 1;
  hosts[0].max_slots = 3;
  const auto refused = [&](std::optional<int> ranks, const PlanOptions& options,
                           std::string_view words) {
    return fails_with(ErrorKind::input, words, [&] { plan(hosts, ranks, options); });
  };
  BOOST_TEST(hosts_of(plan(hosts)) == "a b");
  BOOST_TEST(refused(3, {}, "2 slots; use fewer ranks, or oversubscribe"));
  BOOST_TEST(hosts_of(plan(hosts, 4, {.oversubscribe = true})) == "a a a b");
  BOOST_TEST(refused(5, {.oversubscribe = true}, "4 max_slots"));
  BOOST_TEST(refused(2, {.map_by = "ppr:1:socket"},
                     "slots=1; add the limit 1:node to it, or oversubscribe"));
  BOOST_TEST(hosts_of(plan(hosts, 3, {.oversubscribe = true, .map_by = "ppr:1:socket"})) ==
             "a a b");
  BOOST_TEST(refused(4, {.oversubscribe = true, .map_by = "ppr:1:socket"}, "max_slots=1"));
  BOOST_TEST(refused(4'194'305, {}, "limit of 4194304"));
}

BOOST_AUTO_TEST_CASE(programs_without_patterns_are_planned_by_their_requests) {
  const Plan job = plan_programs(
      {{"a", testing::preset("juwels-booster")}},
      {{.ranks = 4}, {.ranks = 2, .cores_per_rank = 1, .gpus_per_rank = 0}}, {.no_smt = true});
  BOOST_TEST(cpus_of(job) == "18-23 6-11 42-47 30-35 0 12");
  BOOST_TEST(buses_of(job) == "3 68 132 196 - -");
}

BOOST_AUTO_TEST_CASE(programs_are_divided_between_hosts_by_their_requests) {
  const Topology machine = testing::preset("juwels-booster");
  const auto hosts_for = [&](const std::vector<Program>& programs) {
    return hosts_of(plan_programs({{"a", machine}, {"b", machine}}, programs));
  };
  BOOST_TEST(hosts_for({{.ranks = 8}, {.ranks = 2, .cores_per_rank = 1, .gpus_per_rank = 0}}) ==
             "a a a a b b b b a b");
  BOOST_TEST(hosts_for({{.ranks = 2, .cores_per_rank = 40}, {.ranks = 8, .cores_per_rank = 2}}) ==
             "a b a a a a b b b b");
  BOOST_TEST(hosts_for({{.ranks = 3, .cores_per_rank = 16}, {.ranks = 2, .cores_per_rank = 24}}) ==
             "a a a b b");
  BOOST_TEST(hosts_for({{.ranks = 2, .cores_per_rank = 24}, {.ranks = 3, .cores_per_rank = 16}}) ==
             "a a b b b");
  BOOST_TEST(hosts_for({{.ranks = 1, .gpus_per_rank = 4}, {.ranks = 4}}) == "a b b b b");
  BOOST_TEST(hosts_for({{.ranks = 4, .cores_per_rank = 2}, {.ranks = 4, .cores_per_rank = 3}}) ==
             "a a a a b b b b");

  const std::vector<Host> unlike{{"cpu", Topology(machine_of({.cores = 48}))}, {"gpu", machine}};
  BOOST_TEST(hosts_of(plan_programs(unlike, {{.ranks = 4}, {.ranks = 2, .gpus_per_rank = 0}})) ==
             "gpu gpu gpu gpu cpu cpu");
}

BOOST_AUTO_TEST_CASE(a_job_that_was_cut_from_full_hosts_fits_them_with_a_gpu_for_each) {
  Dice dice(18);
  const Topology machine(with_gpus(machine_of({.cores = 24}), {0, 0, 0}));
  for (int trial = 0; trial < 100; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    std::vector<Program> programs(3);
    for (Program& program : programs)
      program = {.cores_per_rank = dice.between(3, 13), .gpus_per_rank = dice.between(0, 2)};
    std::vector<Host> hosts;
    for (int count = dice.between(2, 5); count > 0; --count) {
      hosts.push_back({std::to_string(count), machine});
      for (int tries = 0, cores = 24, gpus = 3; tries < 12; ++tries) {
        Program& program = programs[dice.between(0, 2)];
        if (program.cores_per_rank > cores || program.gpus_per_rank > gpus) continue;
        cores -= *program.cores_per_rank;
        gpus -= *program.gpus_per_rank;
        ++program.ranks;
      }
    }
    std::erase_if(programs, [](const Program& program) { return program.ranks == 0; });
    std::set<std::pair<std::string, GpuId>> taken;
    for (const Placement& rank : plan_programs(hosts, programs).ranks) {
      for (const PlacedGpu& gpu : rank.gpus) BOOST_REQUIRE(taken.emplace(rank.host, gpu.id).second);
    }
  }
}

BOOST_AUTO_TEST_CASE(advice_must_do_no_harm_on_the_other_nodes) {
  BOOST_TEST(mentions(finding(plan(two_hosts(), 2), "idle-gpus"), "gpus_per_rank=2"));
  BOOST_TEST(!mentions(finding(plan(two_hosts(), 3), "idle-gpus"), "gpus_per_rank"));
}

BOOST_AUTO_TEST_CASE(programs_share_nodes_and_not_cores) {
  const Plan job =
      plan_programs(two_hosts(), {{2, "ppr:1:node"}, {3, "ppr:1:socket"}}, {.no_smt = true});
  BOOST_TEST(hosts_of(job) == "a b a a b");
  BOOST_TEST(cpus_of(job) == "0 0 1 2 1");
  BOOST_TEST(job.ranks[3].local_rank == 2);
  BOOST_TEST(job.ranks[1].gpus[0].ordinal != job.ranks[4].gpus[0].ordinal);
  BOOST_TEST(fails_with(ErrorKind::input, "program 1: the pattern has room for 0", [] {
    plan_programs(two_hosts(), {{2, "ppr:1:node:PE=4"}, {1, "ppr:1:node"}});
  }));
}

BOOST_AUTO_TEST_SUITE_END()
