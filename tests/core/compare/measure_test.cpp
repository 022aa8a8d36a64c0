#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "core/audit/audit.hpp"
#include "core/measure/measurement.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// Nine rounds around each of the two rates, with one that a neighbour has spoilt.
RankMeasurement rank_at(int number, float bound, float planned, float noise = 0.01F) {
  RankMeasurement rank{.rank = number, .threads = 1, .changes_binding = true};
  for (const auto& [binding, rate] : {std::pair(as_bound, bound), std::pair(as_planned, planned)}) {
    Rounds& rounds = rank.rates[static_cast<std::size_t>(Probe::to_gpu)][binding] = {0.1F};
    for (int step = -4; step < 4; ++step)
      rounds.push_back(rate * (1 + noise * static_cast<float>(step)));
  }
  return rank;
}

/// Each rank is given by its CPUs and the index of the one GPU that it sees.
std::vector<Trial> trials_on(const Topology& machine,
                             const std::vector<std::pair<CpuSet, int>>& ranks) {
  std::vector<RankState> states;
  states.reserve(ranks.size());
  for (const auto& [cpus, gpu] : ranks) {
    states.push_back(
        {.rank = static_cast<int>(states.size()),
         .process = {"host", cpus, machine.cpus()},
         .devices = testing::FakeDeviceSource(machine, {machine.gpus()[gpu].id}).visible_gpus()});
  }
  const NodeAudit node = audit_node(machine, states, {}, nullptr);
  return plan_trials(states, node.audit.plan.ranks, node.reference);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(measurements)

BOOST_AUTO_TEST_CASE(a_gain_must_stand_out_from_the_noise) {
  const auto gain = [](const RankMeasurement& rank) {
    return judge_measurements({rank}).rates.at(0).gain;
  };
  BOOST_TEST(gain(rank_at(0, 10, 20)).value_or(0) == 1, boost::test_tools::tolerance(0.01));
  BOOST_TEST(gain(rank_at(0, 20, 10)).value_or(0) < 0);
  BOOST_TEST(!gain(rank_at(0, 10, 10.5F, 0)).has_value());
  BOOST_TEST(!gain(rank_at(0, 10, 13, 0.1F)).has_value());
  RankMeasurement unchanged = rank_at(0, 10, 20);
  unchanged.changes_binding = false;
  BOOST_TEST(!gain(unchanged).has_value());
}

BOOST_AUTO_TEST_CASE(a_rank_far_below_its_peers_is_named_with_the_likely_cause) {
  std::vector ranks{rank_at(0, 24, 24), rank_at(1, 12, 12), rank_at(2, 8, 24), rank_at(3, 20, 24),
                    rank_at(4, 24, 24), rank_at(5, 24, 24), rank_at(6, 6, 6)};
  ranks[6].gpu_model = "a weaker one";
  const Measurement job = judge_measurements(ranks);
  BOOST_TEST_REQUIRE(job.findings.size() == 2U);
  BOOST_TEST(job.findings[0].ranks == std::vector({1}));
  BOOST_TEST(mentions(job.findings[0].message, "no binding fixes that"));
  BOOST_TEST(job.findings[1].ranks == std::vector({2}));
  BOOST_TEST(mentions(job.findings[1].message, "rankfit's binding fixes that"));
}

BOOST_AUTO_TEST_CASE(a_rank_tries_the_place_of_the_gpu_that_it_sees_with_the_threads_that_it_has) {
  const Topology machine = testing::preset("two-socket");
  const auto beside = [&](int gpu) { return machine.gpus()[gpu].location.local_cpus; };
  const std::vector<Trial> trials =
      trials_on(machine, {{{beside(0).first()}, 3}, {{beside(3).first()}, 0}});
  BOOST_TEST(trials[0].changes_binding);
  for (const auto& [rank, gpu] : {std::pair(0, 3), std::pair(1, 0)}) {
    const TrialBinding& planned = trials[rank].bindings[as_planned];
    BOOST_TEST_REQUIRE(planned.threads.size() == 1U);
    BOOST_TEST(beside(gpu).includes(planned.threads[0]));
    BOOST_TEST(planned.ordinals == std::vector({0}));
  }
}

BOOST_AUTO_TEST_CASE(the_buffers_stay_within_a_quarter_of_the_free_memory) {
  Trial trial{.node_ranks = 8};
  for (TrialBinding& binding : trial.bindings) binding = {std::vector(6, CpuSet{0}), {0, 1}};
  for (std::size_t free = 1; free < std::size_t{1} << 42; free *= 3) {
    const TrialSizes sizes = sizes_for(trial, free);
    BOOST_TEST((6 * sizes.for_each_thread + 2 * sizes.for_each_gpu) * 2 * 8 <= free / 4);
    BOOST_TEST(sizes.is_cut_short == (sizes.for_each_gpu < std::size_t{128} << 20));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
