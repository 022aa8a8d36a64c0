// The linker sends every call of max_flow(), which is Boost.Graph's, through this file.

#include "core/matching/graph.hpp"
#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

std::vector<int> real_max_flow(int, std::span<const FlowEdge>, int,
                               int) asm("__real_" MAX_FLOW_SYMBOL);
std::vector<int> watched_max_flow(int vertices, std::span<const FlowEdge> edges, int source,
                                  int sink) asm("__wrap_" MAX_FLOW_SYMBOL);

namespace {

/// The ranks that Boost.Graph has matched so far.
int matched_by_boost = 0;

template <class Work>
int matched_during(Work work) {
  matched_by_boost = 0;
  work();
  return matched_by_boost;
}

}  // namespace

std::vector<int> watched_max_flow(int vertices, std::span<const FlowEdge> edges, int source,
                                  int sink) {
  std::vector<int> flows = real_max_flow(vertices, edges, source, sink);
  for (std::size_t edge = 0; edge < edges.size(); ++edge)
    matched_by_boost += edges[edge].to == sink ? flows[edge] : 0;
  return flows;
}

BOOST_AUTO_TEST_SUITE(boost_graph)

BOOST_AUTO_TEST_CASE(matches_every_rank_of_every_default_plan_to_its_gpu_and_its_nic) {
  for (const std::string_view name : testing::preset_names()) {
    BOOST_TEST_INFO_SCOPE(name);
    const Topology machine = testing::preset(name);
    const int ranks = static_cast<int>(machine.gpus().size());
    const std::vector unbound(ranks, rank_on(machine, machine.cpus()));
    for (const CpuPolicy policy : {CpuPolicy::keep, CpuPolicy::widen}) {
      const auto matched = [&](int nics) {
        return matched_during(
            [&] { decide(request_of(machine, unbound, policy, {.nics_per_rank = nics})); });
      };
      BOOST_TEST(matched(0) >= ranks);
      BOOST_TEST(matched(1) - matched(0) >= ranks);
    }
    BOOST_TEST(matched_during([&] { plan(machine); }) >= 2 * ranks);
  }
}

BOOST_AUTO_TEST_CASE(matches_every_pair_of_a_rank_and_one_of_its_gpus) {
  const Topology machine = testing::preset("dgx-1");
  const std::vector unbound(2, rank_on(machine, machine.cpus()));
  BOOST_TEST(matched_during([&] {
               decide(request_of(machine, unbound, CpuPolicy::keep,
                                 {.gpus_per_rank = 3, .nics_per_rank = 0}));
             }) >= 6);
}

BOOST_AUTO_TEST_SUITE_END()
