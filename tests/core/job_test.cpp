#include "core/job/job.hpp"

#include "core/job/exports.hpp"
#include "core/job/hostfile.hpp"
#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

namespace {

std::string hosts_of(const Plan& job) {
  return each_rank(job, [](const Placement& rank) { return rank.host; });
}

/// Two nodes of 2 sockets x 2 cores x 2 threads, whose first GPU is on the second socket.
std::vector<Host> two_hosts() {
  const Topology machine(with_gpus(machine_of({.packages = 2, .cores = 2, .threads = 2}), {1, 0}));
  return {{"a", machine}, {"b", machine}};
}

std::string summary_of(std::string_view hostfile) {
  std::string text;
  const auto count = [](std::optional<int> slots) { return slots ? std::to_string(*slots) : "-"; };
  for (const HostEntry& host : parse_hostfile(hostfile)) {
    text += "[" + host.name + " " + count(host.slots) + " " + count(host.max_slots) + " " +
            host.topology + "]";
  }
  return text;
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
  BOOST_TEST(refused(3, {}, "2 slots; use fewer ranks, or --oversubscribe"));
  BOOST_TEST(hosts_of(plan(hosts, 4, {.oversubscribe = true})) == "a a a b");
  BOOST_TEST(refused(5, {.oversubscribe = true}, "4 max_slots"));
  BOOST_TEST(refused(2, {.map_by = "ppr:1:socket"},
                     "slots=1; add the limit 1:node to it, or --oversubscribe"));
  BOOST_TEST(hosts_of(plan(hosts, 3, {.oversubscribe = true, .map_by = "ppr:1:socket"})) ==
             "a a b");
  BOOST_TEST(refused(4, {.oversubscribe = true, .map_by = "ppr:1:socket"}, "max_slots=1"));
  BOOST_TEST(refused(4'194'305, {}, "limit of 4194304"));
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
BOOST_AUTO_TEST_SUITE(hostfiles)

BOOST_AUTO_TEST_CASE(both_dialects_are_read_as_people_save_them) {
  for (const char* text :
       {"a slots=2\nb slots=1", "# hosts\r\n\r\n  a\tSlots = 2  # two\r\nme@b:1\r\n",
        "a : 2\rb count=1 user=me\r", "a\nb slots=1\nA\n", "a:1\nb:1#one\na:1"}) {
    BOOST_TEST(summary_of(text) == "[a 2 - ][b 1 - ]");
  }
  BOOST_TEST(summary_of("a slots=4 max_slots=5\na slots=4") == "[a 8 9 ]");
  BOOST_TEST(summary_of("a max_slots=2\na max_slots=2") == "[a 4 4 ]");
  BOOST_TEST(summary_of("a max-slots=4 topology=preset:frontier") == "[a - 4 preset:frontier]");
  BOOST_TEST(summary_of("fe80::1 topology='synthetic:core:4 pu:1'") ==
             "[fe80::1 - - synthetic:core:4 pu:1]");
}

BOOST_AUTO_TEST_CASE(what_is_unclear_is_refused_with_its_line) {
  const auto refused = [](const char* text, std::string_view cause) {
    return fails_with(ErrorKind::input, cause, [&] { parse_hostfile(text); });
  };
  BOOST_TEST(refused("a\r\nb slot=2",
                     "line 2: 'slot' is not slots, max_slots or topology; did you mean 'slots'?"));
  BOOST_TEST(refused("a 4", "not KEY=VALUE"));
  BOOST_TEST(refused("a slots=two", "not a number"));
  BOOST_TEST(refused("a:2 slots=3", "given twice"));
  BOOST_TEST(refused("a slots=3 max_slots=2", "more than max_slots"));
  BOOST_TEST(refused("node[1-4]", "scontrol show hostnames"));
  BOOST_TEST(refused("a topology=x\na topology=y", "another topology"));
  BOOST_TEST(refused("# nothing", "names no host"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(exports)

BOOST_AUTO_TEST_CASE(each_launcher_gets_its_own_numbering) {
  const std::vector<Host> hosts = two_hosts();
  const Plan job = plan(hosts);
  BOOST_TEST(as_rankfile(job, hosts, false) ==
             "rank 0=a slot=2-3\nrank 1=a slot=0-1\nrank 2=b slot=2-3\nrank 3=b slot=0-1\n");
  BOOST_TEST(mentions(as_rankfile(job, hosts, true), "rank 3=+n1 slot=0-1"));
  BOOST_TEST(
      mentions(as_srun_options(job),
               "--distribution=block --cpu-bind=mask_cpu:0xcc,0x33 --gpu-bind=map_gpu:0,1\n"));
  BOOST_TEST(
      mentions(as_srun_options(plan(hosts, 2, {.gpus_per_rank = 2})), "--gpu-bind=mask_gpu:0x3\n"));
  BOOST_TEST(
      mentions(as_srun_options(plan(hosts, 4, {.rank_by = "node"})), "--distribution=cyclic"));
  BOOST_TEST(as_hydra_options(job) == "-n 4 -ppn 2 -bind-to user:2+3+6+7,0+1+4+5\n");
}

BOOST_AUTO_TEST_CASE(what_a_form_cannot_express_is_refused) {
  const std::vector<Host> hosts = two_hosts();
  BOOST_TEST(fails_with(ErrorKind::input, "whole cores",
                        [&] { as_rankfile(plan(hosts, 4, {.no_smt = true}), hosts, false); }));
  BOOST_TEST(
      fails_with(ErrorKind::input, "nodes differ", [&] { as_srun_options(plan(hosts, 3)); }));
  BOOST_TEST(
      fails_with(ErrorKind::input, "nodes differ", [&] { as_hydra_options(plan(hosts, 3)); }));
  BOOST_TEST(fails_with(ErrorKind::input, "node by node",
                        [&] { as_hydra_options(plan(hosts, 4, {.rank_by = "node"})); }));
}

BOOST_AUTO_TEST_SUITE_END()
