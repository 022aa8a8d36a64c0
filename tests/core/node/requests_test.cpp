// Ranks of one node that ask for different things.

#include <map>

#include "core/node/costs.hpp"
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

/// Squared GPU loads, ranks that are not wholly local, and remote ranks.
using RequestsMerit = std::array<int, 3>;

RequestsMerit with_rank(RequestsMerit merit, Distance distance, int load) {
  return {merit[0] + 2 * load + 1, merit[1] + (distance != Distance::local ? 1 : 0),
          merit[2] + (distance == Distance::remote ? 1 : 0)};
}

RequestsMerit merit_of_requests(const Plan& node) {
  RequestsMerit merit{};
  std::map<GpuId, int> loads;
  for (const Placement& rank : node.ranks) {
    for (const PlacedGpu& gpu : rank.gpus) merit = with_rank(merit, gpu.distance, loads[gpu.id]++);
  }
  return merit;
}

/// Tries every GPU for each rank, and every way to draw its cores from the NUMA nodes. A rank that
/// names no number takes `share` cores of one node.
class RequestsSearch {
 public:
  static constexpr RequestsMerit impossible{1000, 0, 0};

  static RequestsMerit best(const Topology& machine, const std::vector<RankRequest>& requests,
                            int share) {
    State start{{}, std::vector(machine.gpus().size(), 0)};
    for (const NumaDomain& domain : machine.domains())
      start.first.push_back(usable_cores(machine, domain.cpus));
    RequestsSearch search(machine);
    search.next_[start] = {};
    for (const RankRequest& request : requests) {
      for (const auto& [state, merit] : std::exchange(search.next_, {}))
        search.draw(request, state, merit, {}, 0, request.cores.value_or(share));
    }
    RequestsMerit least = impossible;
    for (const auto& [state, merit] : search.next_) least = std::min(least, merit);
    return least;
  }

 private:
  using State = std::pair<std::vector<int>, std::vector<int>>;  // free cores, and loads

  explicit RequestsSearch(const Topology& machine) : machine_(machine) {}

  void reach(const State& state, const RequestsMerit& merit) {
    RequestsMerit& known = next_.try_emplace(state, merit).first->second;
    known = std::min(known, merit);
  }

  void draw(const RankRequest& request, State state, const RequestsMerit& merit, const CpuSet& cpus,
            std::size_t domain, int missing) {
    if (missing == 0 && request.gpus == 0) return reach(state, merit);
    for (std::size_t gpu = 0; missing == 0 && gpu < state.second.size(); ++gpu) {
      const Distance distance = farthest_distance(machine_, cpus, machine_.gpus()[gpu].location);
      const RequestsMerit after = with_rank(merit, distance, state.second[gpu]++);
      reach(state, after);
      --state.second[gpu];
    }
    if (missing == 0 || domain == state.first.size()) return;
    draw(request, state, merit, cpus, domain + 1, missing);
    const int free = state.first[domain];
    for (int cores = request.cores ? 1 : missing; cores <= std::min(missing, free); ++cores) {
      state.first[domain] = free - cores;
      draw(request, state, merit, cpus | machine_.domains()[domain].cpus, domain + 1,
           missing - cores);
    }
  }

  const Topology& machine_;
  std::map<State, RequestsMerit> next_;
};

/// Ranks of these kinds, as many as fit the cores.
std::vector<RankRequest> ranks_of_kinds(Dice& dice, const std::vector<RankRequest>& kinds,
                                        int cores, std::size_t most) {
  std::vector<RankRequest> requests;
  for (int tries = 0; tries < 30 && requests.size() < most; ++tries) {
    const RankRequest& request = dice.one_of(kinds);
    if (request.cores.value_or(1) > cores) continue;
    cores -= request.cores.value_or(1);
    requests.push_back(request);
  }
  return requests;
}

}  // namespace

BOOST_AUTO_TEST_CASE(up_to_three_kinds_equal_brute_force) {
  Dice dice(15);
  int with_remote = 0;
  int shares_checked = 0;
  for (int trial = 0; trial < 400; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = random_machine(dice, 4, 3);
    const int cores = usable_cores(machine, machine.cpus());
    if (machine.gpus().empty() || machine.domains().size() < 2 || cores > 16) continue;
    std::vector<RankRequest> kinds(dice.between(2, 3));
    for (RankRequest& kind : kinds) {
      if (!dice.one_in(3)) kind.cores = dice.between(1, std::min(cores, 5));
      if (dice.one_in(6)) kind.gpus = 0;
    }
    const std::vector<RankRequest> requests =
        ranks_of_kinds(dice, kinds, cores, dice.between(3, 6));
    const Plan node = asking(machine, requests);
    const RequestsMerit best = RequestsSearch::best(machine, requests, 1);
    BOOST_REQUIRE(merit_of_requests(node) == best);
    with_remote += best[2] > 0 ? 1 : 0;

    if (best[1] > 0 || std::ranges::count(requests, 0, &RankRequest::gpus) > 0) continue;
    int smallest = cores;
    for (const Placement& rank : node.ranks) {
      if (!requests[rank.rank].cores) smallest = std::min(smallest, rank.cores);
    }
    if (smallest == cores) continue;
    BOOST_REQUIRE(RequestsSearch::best(machine, requests, smallest + 1) != best);
    ++shares_checked;
  }
  BOOST_TEST(with_remote > 20);
  BOOST_TEST(shares_checked > 5);
}

BOOST_AUTO_TEST_CASE(with_any_kinds_views_and_cpusets_no_exchange_of_gpus_helps) {
  Dice dice(16);
  for (int trial = 0; trial < 150; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    std::vector<std::optional<int>> nodes(dice.between(2, 6));
    for (auto& node : nodes) node = dice.between(0, 3);
    const Topology machine(with_gpus(machine_of({.packages = 2, .numa = 2, .cores = 20}), nodes));
    std::vector<RankRequest> kinds(1);
    for (int cores = 1; cores <= 10; ++cores) kinds.push_back({cores});
    std::vector<RankFacts> ranks;
    for (const RankRequest& request : ranks_of_kinds(dice, kinds, 80, 24)) {
      const std::vector<int> all = all_gpus(machine);
      ranks.push_back(rank_on(machine, machine.cpus(), trial % 3 == 0 ? dice.some_of(all) : all));
      ranks.back().request = request;
    }
    if (trial % 3 == 1) {
      std::ranges::min_element(ranks, {}, [](const RankFacts& rank) {
        return rank.request.cores.value_or(100);
      })->process.allowed = CpuSet::parse("0-78");
    }
    const Plan node = decided(machine, ranks, CpuPolicy::widen);
    const auto cost = [&](const Placement& rank, const Placement& owner) {
      const GpuId& id = owner.gpus.at(0).id;
      const bool sees = std::ranges::count(ranks[rank.rank].devices.gpus, id, &VisibleGpu::id) > 0;
      return sees ? cost_of(farthest_distance(machine, rank.cpus, machine.gpu(id).location))
                  : INT32_MAX / 2;
    };
    for (const Placement& one : node.ranks) {
      BOOST_REQUIRE(one.cores == ranks[one.rank].request.cores.value_or(one.cores));
      for (const Placement& other : node.ranks)
        BOOST_REQUIRE(cost(one, other) + cost(other, one) >= cost(one, one) + cost(other, other));
    }
  }
}

BOOST_AUTO_TEST_CASE(small_and_large_ranks_interleave_so_that_all_are_local) {
  std::vector<RankRequest> requests(6);
  requests.insert(requests.end(), 4, {.cores = 6});
  const Plan node = asking(testing::preset("two-socket"), requests);
  BOOST_TEST((merit_of_requests(node) == RequestsMerit{26, 0, 0}));
}

BOOST_AUTO_TEST_CASE(each_program_spreads_over_the_gpus_in_their_order) {
  const Topology machine(with_gpus(machine_of({.packages = 2, .cores = 16}), {0, 0, 1, 1}));
  std::vector<RankRequest> requests(4, {.cores = 2});
  requests.insert(requests.end(), 4, {.cores = 1});
  BOOST_TEST(buses_of(asking(machine, requests)) == "1 2 3 4 1 2 3 4");
  const std::string few = buses_of(asking(machine, {{.cores = 2}, {.cores = 1}}));
  BOOST_TEST((few == "1 3" || few == "3 1"), few);
}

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
