#include "core/place_job.hpp"

#include <algorithm>
#include <rankfit/testing/cluster.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "formats/site/user_options.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// Ranks 0 and 1 are on a node with 128 CPUs, and ranks 2 and 3 on one with 64.
std::vector<Placement> placed_with(const char* defaults, const PlaceOptions& options) {
  std::vector<Placement> ranks(4);
  testing::Cluster({2, 2}).run([&](Communicator& job) {
    const Topology machine = testing::preset(job.rank() < 2 ? "frontier" : "two-socket");
    const testing::FakeTopologySource source(machine);
    const testing::FakeDeviceSource devices(machine);
    RankSources sources(source, devices);
    ranks[job.rank()] = place_job(job, sources, Settings(options), [&] {
      return DefaultSources{.user = parse_user_options(defaults)};
    });
  });
  return ranks;
}

bool drops_a_default(const Placement& rank) {
  return std::ranges::count(rank.findings, "default-dropped", &Finding::code) > 0;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(library_defaults)

BOOST_AUTO_TEST_CASE(a_default_is_dropped_only_on_the_node_where_it_fails) {
  for (const Placement& rank :
       placed_with("--reserve 64-119 --cores-per-rank 2", {CpuPolicy::divide})) {
    BOOST_TEST(rank.cores == 2);
    BOOST_TEST(drops_a_default(rank) == (rank.rank >= 2));
    if (rank.rank < 2) BOOST_TEST(rank.cpus.first() >= 56);
  }
}

BOOST_AUTO_TEST_CASE(ranks_that_keep_their_cpus_take_only_the_defaults_for_devices) {
  for (const Placement& rank : placed_with("--reserve 0 --gpus-per-rank 2 --mem local", {})) {
    BOOST_TEST(rank.gpus.size() == 2U);
    BOOST_TEST(!drops_a_default(rank));
  }
  BOOST_TEST(
      placed_with("--gpus-per-rank 2", {.settings = {{"gpus-per-rank", "1"}}})[0].gpus.size() ==
      1U);
}

BOOST_AUTO_TEST_CASE(the_programs_own_mistake_is_still_an_error) {
  const PlaceOptions options{.cpu_policy = CpuPolicy::divide, .plan = {.reserve = {100}}};
  BOOST_CHECK_THROW(placed_with("--no-smt", options), CollectiveError);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
