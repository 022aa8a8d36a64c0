// The linker sends every call of max_flow(), which is Boost.Graph's, through this file. It steers
// Boost to each of several equally good flows, and the placement must follow. Code that threw
// Boost's answer away would give one placement however it is steered.

#include <set>

#include "core/matching/graph.hpp"
#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

std::vector<int> real_max_flow(int, std::span<const FlowEdge>, int,
                               int) asm("__real_" MAX_FLOW_SYMBOL);
std::vector<int> steered_max_flow(int vertices, std::span<const FlowEdge> edges, int source,
                                  int sink) asm("__wrap_" MAX_FLOW_SYMBOL);

namespace {

/// Boost does without this edge of each network, if the flow is then as large.
std::optional<std::size_t> avoided_edge;
std::size_t most_edges = 0;
int matched_by_boost = 0;

int flow_into(int sink, std::span<const FlowEdge> edges, std::span<const int> flows) {
  int total = 0;
  for (std::size_t edge = 0; edge < edges.size(); ++edge)
    total += edges[edge].to == sink ? flows[edge] : 0;
  return total;
}

/// All that `outcome` gives while Boost avoids each edge in turn, joined by " | ".
template <class Outcome>
std::string steered(Outcome outcome) {
  most_edges = 0;
  std::set<std::string> outcomes{outcome()};
  for (std::size_t edge = 0; edge < most_edges; ++edge) {
    avoided_edge = edge;
    outcomes.insert(outcome());
  }
  avoided_edge.reset();
  std::string text;
  for (const std::string& each : outcomes) text.append(text.empty() ? "" : " | ").append(each);
  return text;
}

template <class Work>
int matched_during(Work work) {
  matched_by_boost = 0;
  work();
  return matched_by_boost;
}

/// Each of three ranks sees two of three GPUs, which leaves two ways to give each its own.
std::string gpus_of_a_ring(CpuPolicy policy) {
  const Topology machine(with_gpus(machine_of({.cores = 6}), {0, 0, 0}));
  std::vector<RankFacts> ranks;
  for (const int gpu : {0, 1, 2})
    ranks.push_back(rank_on(machine, machine.cpus(), std::vector{gpu, (gpu + 1) % 3}));
  return steered([&] { return buses_of(decided(machine, ranks, policy)); });
}

}  // namespace

std::vector<int> steered_max_flow(int vertices, std::span<const FlowEdge> edges, int source,
                                  int sink) {
  std::vector<int> flows = real_max_flow(vertices, edges, source, sink);
  const int largest = flow_into(sink, edges, flows);
  matched_by_boost += largest;
  most_edges = std::max(most_edges, edges.size());
  if (!avoided_edge || *avoided_edge >= edges.size()) return flows;

  std::vector narrowed(edges.begin(), edges.end());
  narrowed[*avoided_edge].capacity = 0;
  std::vector<int> other = real_max_flow(vertices, narrowed, source, sink);
  return flow_into(sink, edges, other) == largest ? other : flows;
}

BOOST_AUTO_TEST_SUITE(boost_graph)

BOOST_AUTO_TEST_CASE(a_pick_takes_the_gpus_of_its_flow) {
  BOOST_TEST(gpus_of_a_ring(CpuPolicy::keep) == "1 2 3 | 2 3 1");
}

BOOST_AUTO_TEST_CASE(a_plan_takes_the_gpus_of_its_flow) {
  BOOST_TEST(gpus_of_a_ring(CpuPolicy::widen) == "1 2 3 | 2 3 1");
}

BOOST_AUTO_TEST_CASE(ranks_take_the_nics_of_its_flow) {
  MachineFacts facts = machine_of({.numa = 3, .cores = 2});
  facts.nics = {nic_at("a", slot(0, {1})), nic_at("b", slot(1, {2})), nic_at("c", slot(2, {3}))};
  const Topology machine(facts);
  // Each rank lies across two NUMA nodes.
  const std::vector ranks{rank_on(machine, {1, 2}), rank_on(machine, {3, 4}),
                          rank_on(machine, {5, 0})};
  BOOST_TEST(steered([&] { return nics_of(decided(machine, ranks)); }) == "a b c | b c a");
}

BOOST_AUTO_TEST_CASE(every_rank_of_every_default_plan_passes_through_it_for_a_gpu_and_a_nic) {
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

BOOST_AUTO_TEST_CASE(it_confirms_every_pair_of_a_rank_and_one_of_its_gpus) {
  const Topology machine = testing::preset("dgx-1");
  const std::vector unbound(2, rank_on(machine, machine.cpus()));
  BOOST_TEST(matched_during([&] {
               decide(request_of(machine, unbound, CpuPolicy::keep,
                                 {.gpus_per_rank = 3, .nics_per_rank = 0}));
             }) >= 6);
}

BOOST_AUTO_TEST_SUITE_END()
