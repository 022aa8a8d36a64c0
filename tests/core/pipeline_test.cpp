#include "core/pipeline.hpp"

#include <rankfit/testing/cluster.hpp>
#include <set>

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;
using testing::Cluster;
using testing::FakeDeviceSource;
using testing::FakeTopologySource;

BOOST_AUTO_TEST_SUITE(pipeline)

namespace {

/// The one error that all five ranks of two nodes get from `attempt`; they must then still work.
std::string common_error(const std::function<void(Communicator&)>& attempt) {
  const Topology machine = testing::preset("juwels-booster");
  std::multiset<std::string> errors;
  Cluster({3, 2}).run([&](Communicator& job) {
    try {
      attempt(job);
    } catch (const CollectiveError& error) {
      errors.insert(std::string(to_string(error.kind())) + ": " + error.what());
    }
    BOOST_TEST(place(job, FakeTopologySource(machine), FakeDeviceSource(machine)).gpus.size() ==
               1U);
  });
  BOOST_REQUIRE(errors.size() == 5 && errors.count(*errors.begin()) == 5);
  return *errors.begin();
}

class UnreadableMachine : public FakeTopologySource {
 public:
  using FakeTopologySource::FakeTopologySource;
  [[nodiscard]] Topology topology() const override { throw Error(ErrorKind::topology, "no sysfs"); }
};

}  // namespace

BOOST_AUTO_TEST_CASE(interleaved_nodes_get_the_same_answer_under_any_schedule) {
  const Topology machine = testing::preset("juwels-booster");
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Plan job{std::vector<Placement>(4)};
    Cluster::from_node_map({0, 1, 0, 1}, {.seed = seed}).run([&](Communicator& ranks) {
      job.ranks[ranks.rank()] =
          place(ranks, FakeTopologySource(machine, CpuSet{ranks.rank() < 2 ? 6 : 18}),
                FakeDeviceSource(machine));
    });
    BOOST_TEST(buses_of(job) == "68 68 3 3");
    BOOST_TEST(job.ranks[3].local_rank == 1);
    BOOST_TEST(job.ranks[3].gpus[0].uuid == machine.gpus()[0].uuid);
  }
}

BOOST_AUTO_TEST_CASE(a_pick_that_is_not_local_is_logged_as_a_warning) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {0, 1}));
  std::array<std::vector<std::string>, 2> logs;
  Cluster({2}).run([&](Communicator& ranks) {
    const auto log = [&](Severity severity, std::string_view line) {
      logs[ranks.rank()].push_back(std::string(to_string(severity)).append(" ").append(line));
    };
    place(ranks, FakeTopologySource(machine, ProcessFacts{"n", {ranks.rank()}}),
          FakeDeviceSource(machine), {.log = log});
  });
  BOOST_TEST(logs[0] == std::vector<std::string>{
                            "note rank 0 on n: CPUs 0, GPU 0000:01:00.0 (ordinal 0, local)"});
  BOOST_TEST(logs[1].at(0) == "warning rank 1 on n: CPUs 1, GPU 0000:02:00.0 (ordinal 1, remote)");
}

BOOST_AUTO_TEST_CASE(a_failure_on_one_rank_reaches_all_nodes) {
  const Topology machine = testing::preset("juwels-booster");
  const FakeTopologySource source(machine);
  const FakeDeviceSource all(machine);
  BOOST_TEST(common_error([&](Communicator& job) {
               place(job, source, job.rank() == 4 ? FakeDeviceSource::failing("broken") : all);
             }) == "device: rank 4: broken");
  BOOST_TEST(common_error([&](Communicator& job) {
               place(job, source, job.rank() == 4 ? FakeDeviceSource(VisibleGpus()) : all,
                     {.require_gpu = true});
             }) == "device: rank 4: a GPU is required, but no GPU driver is installed");
  const UnreadableMachine unreadable(machine);
  BOOST_TEST(common_error([&](Communicator& job) {
               place(job, job.rank() == 3 ? unreadable : source, all);
             }) == "topology: rank 3: no sysfs");
  BOOST_TEST(mentions(common_error([&](Communicator& job) {
                        place(job, source, all,
                              {.plan = {.nics = {job.rank() == 4 ? "mlx5_0" : "mlx5_1"}}});
                      }),
                      "ranks 3 and 4 share a node, so they must agree on nics; it is 'mlx5_1' for "
                      "one and 'mlx5_0' for the other"));
  const auto bad_log = [](Severity, std::string_view) { throw std::runtime_error("full"); };
  BOOST_TEST(common_error([&](Communicator& job) {
               place(job, source, all, {.log = job.rank() == 1 ? bad_log : LogCallback()});
             }) == "other: rank 1: full");
}

BOOST_AUTO_TEST_CASE(what_a_rank_receives_does_not_grow_with_the_nodes) {
  const Topology machine = testing::preset("frontier");
  const auto first_nodes_costs = [&](int nodes) {
    Cluster cluster(std::vector(nodes, 8));
    cluster.run([&](Communicator& job) {
      place(job, FakeTopologySource(machine), FakeDeviceSource(machine));
    });
    return std::vector(cluster.costs().begin(), cluster.costs().begin() + 8);
  };
  BOOST_TEST((first_nodes_costs(2) == first_nodes_costs(100)));
  BOOST_TEST(first_nodes_costs(2).back().bytes_received > 0U);
}

BOOST_AUTO_TEST_CASE(a_node_can_plan_and_every_rank_learn_the_whole_answer) {
  const Topology machine = testing::preset("juwels-booster");
  Cluster({4}).run([&](Communicator& node) {
    const PlaceOptions options{.cpu_policy = CpuPolicy::divide};
    const FakeTopologySource source(machine);
    const FakeDeviceSource devices(machine);
    RankSources sources(source, devices);
    const NodeOutcome outcome = place_node(node, sources, options);
    BOOST_TEST(cpus_of(outcome.plan) == cpus_of(plan(machine)));
    BOOST_TEST(outcome.plan.ranks.at(3).cores == 6);
    BOOST_TEST(place(node, FakeTopologySource(machine), FakeDeviceSource(machine), options).cpus ==
               outcome.plan.ranks[node.rank()].cpus);
  });
}

BOOST_AUTO_TEST_SUITE_END()
