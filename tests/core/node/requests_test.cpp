// Ranks of one node that ask for different things.

#include "tests/core/random_machines.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(requests)

namespace {

Plan asking(const Topology& machine, const std::vector<RankRequest>& requests,
            const PlanOptions& options = {}) {
  std::vector<RankFacts> ranks(requests.size(), rank_on(machine, machine.allowed_cpus()));
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) ranks[rank].request = requests[rank];
  return decided(machine, ranks, CpuPolicy::widen, options);
}

}  // namespace

BOOST_AUTO_TEST_CASE(ranks_with_gpus_have_first_call_on_the_cores_beside_them) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {0}));
  BOOST_TEST(cpus_of(asking(machine, {{.cores = 4, .gpus = 0}, {}})) == "4-7 0-3");
  BOOST_TEST(cpus_of(asking(machine, {{.gpus = 0}, {.gpus = 0}, {.cores = 3}})) == "4-5 6-7 0-2");
  BOOST_TEST(cpus_of(asking(machine, {{.cores = 6, .gpus = 0}, {}})) == "0-1,4-7 2-3");
}

BOOST_AUTO_TEST_CASE(the_rest_share_threads_where_counted_cores_leave_few) {
  const Topology machine(machine_of({.threads = 2}));
  BOOST_TEST(cpus_of(asking(machine, {{}, {.cores = 3}, {}})) == "3 0-2,4-6 7");
  BOOST_TEST(fails_with(ErrorKind::input, "some of them ask for 4 cores in all",
                        [&] { asking(machine, {{}, {.cores = 4}}); }));
  BOOST_TEST(fails_with(ErrorKind::input, "map_by cannot be used when",
                        [&] { asking(machine, {{}, {.cores = 2}}, {.map_by = "ppr:2:node"}); }));
}

BOOST_AUTO_TEST_CASE(each_rank_gets_just_what_it_asks_for) {
  Dice dice(14);
  for (int trial = 0; trial < 500; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = with_links_and_nics(dice, random_machine(dice, 8, 6));
    const int gpus = static_cast<int>(machine.gpus().size());
    const int nics = static_cast<int>(default_nics(machine).size());
    std::vector<RankRequest> requests;
    for (int left = usable_cores(machine, machine.cpus());
         left > 0 && (requests.empty() || !dice.one_in(6));) {
      RankRequest& request = requests.emplace_back(RankRequest{
          .gpus = dice.between(0, std::min(gpus, 2)), .nics = dice.between(0, std::min(nics, 2))});
      if (dice.one_in(2)) request.cores = dice.between(1, std::min(left, 5));
      left -= request.cores.value_or(1);
    }
    CpuSet taken;
    std::vector<int> loads(gpus + 1, 0);
    for (const Placement& rank : asking(machine, requests).ranks) {
      const RankRequest& request = requests[rank.rank];
      BOOST_REQUIRE(rank.cores >= 1 && rank.cores == request.cores.value_or(rank.cores));
      BOOST_REQUIRE(std::ssize(rank.gpus) == request.gpus && std::ssize(rank.nics) == request.nics);
      BOOST_REQUIRE(request.cores || request.gpus > 1 || rank.numa.size() == 1 ||
                    std::ranges::count(requests, 0, &RankRequest::gpus) == std::ssize(requests));
      for (const int core : machine.cores_of(rank.cpus))
        BOOST_REQUIRE(!taken.intersects(machine.cores()[core].cpus));
      taken |= rank.cpus;
      for (const PlacedGpu& gpu : rank.gpus) ++loads[gpu.id.pci.bus];
    }
    for (int one = 1; one <= gpus; ++one) BOOST_REQUIRE(loads[one] + 1 >= std::ranges::max(loads));
  }
}

BOOST_AUTO_TEST_SUITE_END()
