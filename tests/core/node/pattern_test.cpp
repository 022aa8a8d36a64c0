#include <map>

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(patterns)

namespace {

/// 2 sockets x 2 NUMA nodes x 4 cores, with GPUs on nodes 3 and 0.
Topology sixteen_cores() {
  return Topology(with_gpus(machine_of({.packages = 2, .numa = 2}), {3, 0}));
}

std::string mapped(const char* pattern, std::optional<int> ranks = std::nullopt) {
  return cpus_of(plan(sixteen_cores(), ranks, {.map_by = pattern}));
}

boost::test_tools::assertion_result pattern_refused(const PlanOptions& options,
                                                    std::string_view words) {
  return fails_with(ErrorKind::input, words, [&] { plan(sixteen_cores(), std::nullopt, options); });
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_spelling_gives_one_plan) {
  for (const char* pattern :
       {"ppr:1:socket:PE=2", "PPR:1:Package:pe=2", " ppr : 1 : s : PE = 2\r", "ppr:1:skt,pe=2"}) {
    BOOST_TEST(mapped(pattern) == "0-1 8-9");
  }
}

BOOST_AUTO_TEST_CASE(without_pe_the_ranks_of_an_object_split_its_cores) {
  BOOST_TEST(mapped("ppr:2:socket") == "0-3 4-7 8-11 12-15");
  BOOST_TEST(mapped("ppr:2:socket", 3) == "0-3 4-7 8-15");
}

BOOST_AUTO_TEST_CASE(binding_is_open_mpis) {
  const Topology machine(machine_of({.packages = 2, .cores = 2, .threads = 2}));
  const auto bound = [&](const char* pattern, const char* level) {
    return cpus_of(plan(machine, std::nullopt, {.map_by = pattern, .bind_to = level}));
  };
  BOOST_TEST(bound("ppr:3:node", "socket") == "0-1,4-5 2-3,6-7 0-1,4-5");
  BOOST_TEST(bound("ppr:3:node", "hwthread") == "0 4 1");
  BOOST_TEST(bound("ppr:1:socket:PE=3", "hwthread") == "0-1,4 2-3,6");
  BOOST_TEST(bound("ppr:1:socket:PE=2", "none") == "0-7 0-7");
}

BOOST_AUTO_TEST_CASE(pruning_spreads_what_is_left_and_comes_before_the_rank_count) {
  BOOST_TEST(mapped("ppr:1:core,2:socket") == "0 4 8 12");
  BOOST_TEST(mapped("ppr:3:node,1:core") == "0 4 8");
  BOOST_TEST(mapped("ppr:1:core,2:socket", 3) == "0 4 8");
  BOOST_TEST(mapped("ppr:4000000:core,2:node") == "0 8");
}

BOOST_AUTO_TEST_CASE(the_machine_says_which_level_is_inside_which) {
  MachineFacts facts = machine_of({.numa = 2});
  facts.l3_caches = {facts.cpus};
  BOOST_TEST(cpus_of(plan(Topology(facts), std::nullopt, {.map_by = "ppr:2:l3,4:numa"})) ==
             "0-3 4-7");
  BOOST_TEST(cpus_of(plan(Topology(machine_of({.l3 = 2})), std::nullopt,
                          {.map_by = "ppr:4:l3,2:numa"})) == "0-3 4-7");
}

BOOST_AUTO_TEST_CASE(several_levels_fill_each_limit_evenly_on_any_machine) {
  Dice dice(9);
  for (int trial = 0; trial < 300; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Shape shape{dice.between(1, 3), dice.between(1, 4), dice.between(1, 2),
                      dice.between(1, 4), dice.between(1, 2)};
    const Topology machine(machine_of(shape));
    const int socket_limit = dice.between(1, 12);
    const int node_limit = dice.between(1, 24);
    const std::string pattern = "ppr:" + std::to_string(node_limit) + ":node,1:core," +
                                std::to_string(socket_limit) + ":socket";
    const Plan node = plan(machine, std::nullopt, {.map_by = pattern});
    const int room = shape.packages * std::min(socket_limit, shape.numa * shape.l3 * shape.cores);
    BOOST_REQUIRE(std::ssize(node.ranks) == std::min(node_limit, room));

    const auto require_even = [&](const std::vector<CpuSet>& objects, int siblings) {
      std::vector<std::ptrdiff_t> counts(objects.size());
      std::ranges::transform(objects, counts.begin(), [&](const CpuSet& object) {
        return std::ranges::count_if(
            node.ranks, [&](const Placement& rank) { return object.includes(rank.cpus); });
      });
      for (auto first = counts.begin(); first != counts.end(); first += siblings) {
        const auto [least, most] = std::minmax_element(first, first + siblings);
        BOOST_REQUIRE(*most - *least <= 1 && *most <= socket_limit);
      }
    };
    require_even(machine.packages(), shape.packages);
    std::vector<CpuSet> domains;
    for (const NumaDomain& domain : machine.domains()) domains.push_back(domain.cpus);
    require_even(domains, shape.numa);
    require_even(machine.l3_caches(), shape.l3);
    require_even(machine.facts().cores, shape.cores);
  }
}

BOOST_AUTO_TEST_CASE(ranks_can_be_counted_by_gpu) {
  const Plan node = plan(sixteen_cores(), std::nullopt, {.map_by = "ppr:2:gpu"});
  BOOST_TEST(cpus_of(node) == "12-13 14-15 0-1 2-3");
  BOOST_TEST(buses_of(node) == "1 1 2 2");
  BOOST_TEST(mapped("ppr:1:gpu:PE=8") == "8-15 0-7");
  BOOST_TEST(mapped("ppr:2:gpu,2:node") == "12-15 0-3");
  BOOST_TEST(mapped("ppr:1:core,1:gpu") == "0 12");
  BOOST_TEST(buses_of(plan(sixteen_cores(), std::nullopt, {.map_by = "ppr:1:socket"})) == "2 1");
}

BOOST_AUTO_TEST_CASE(a_level_alone_deals_the_ranks_over_its_objects_as_open_mpi_does) {
  BOOST_TEST(mapped("socket", 4) == "0-3 8-11 4-7 12-15");
  BOOST_TEST(mapped("numa:PE=2", 5) == "0-1 4-5 8-9 12-13 2-3");
  BOOST_TEST(mapped("slot:PE=3", 3) == "0-2 3-5 6-8");
  BOOST_TEST(mapped("core", 3) == "0 1 2");
  BOOST_TEST(mapped("numa:PE=4") == "0-3 4-7 8-11 12-15");
  const auto hosts = [](const char* level, int ranks) {
    return each_rank(plan(two_hosts(), ranks, {.map_by = level}),
                     [](const Placement& rank) { return rank.host; });
  };
  BOOST_TEST(hosts("socket", 5) == "a a a a b");
  BOOST_TEST(hosts("node", 3) == "a b a");
}

BOOST_AUTO_TEST_CASE(a_malformed_pattern_says_what_is_wrong) {
  const std::map<std::string, std::string> causes{{"ppr", "such as ppr:2:socket"},
                                                  {"ppr:socket", "not N:LEVEL"},
                                                  {"ppr:0:socket", "1 or more"},
                                                  {"ppr:2:n", "could be node or numa"},
                                                  {"ppr:2:soket", "did you mean 'socket'"},
                                                  {"ppr:1:core,2:c", "core is given twice"},
                                                  {"ppr:1:core:2:socket", "by commas"},
                                                  {"ppr:1:core:PE=1:PE=2", "PE is given twice"},
                                                  {"ppr:1:l2cache", "lists no l2cache"},
                                                  {"ppr:4000000:core", "limit of 4194304"}};
  for (const auto& [pattern, cause] : causes)
    BOOST_TEST(pattern_refused({.map_by = pattern}, cause));
  BOOST_TEST(pattern_refused({.map_by = "ppr:1:node:PE=2", .bind_to = "socket"},
                             "cannot be combined with"));
  BOOST_TEST(pattern_refused({.cores_per_rank = 3, .map_by = "ppr:1:node:PE=2"}, "disagree"));
}

BOOST_AUTO_TEST_CASE(a_pattern_that_cannot_fit_says_what_would) {
  BOOST_TEST(pattern_refused({.map_by = "ppr:3:numa:PE=2"},
                             "use ppr:2:numa at most, PE=1, or oversubscribe"));
  BOOST_TEST(pattern_refused({.map_by = "ppr:1:numa:PE=5"}, "use PE=4 at most"));
  BOOST_TEST(pattern_refused({.map_by = "ppr:5:numa"}, "use ppr:4:numa at most"));
  BOOST_TEST(pattern_refused({.map_by = "ppr:5:numa", .bind_to = "core"}, "more than one a core"));
  BOOST_TEST(
      fails_with(ErrorKind::input, "room for 2 of the 3 ranks", [] { mapped("ppr:1:socket", 3); }));
  BOOST_TEST(plan(sixteen_cores(), std::nullopt, {.oversubscribe = true, .map_by = "ppr:5:numa"})
                 .ranks.size() == 20U);
}

BOOST_AUTO_TEST_SUITE_END()
