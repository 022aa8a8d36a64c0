// Spills, dividing and NICs against brute force on small nodes.

#include <map>

#include "core/node/costs.hpp"
#include "tests/core/random_machines.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(optimum)

namespace {

/// Squared GPU loads, ranks that are not wholly local, ranks that are remote, and a last priority.
using NodeMerit = std::array<int, 4>;

NodeMerit gpu_merit(const Topology& machine, const std::vector<Binding>& ranks) {
  NodeMerit merit{};
  std::map<int, int> loads;
  for (const auto& [cpus, gpus] : ranks) {
    const Distance distance = farthest_distance(machine, cpus, machine.gpus()[gpus[0]].location);
    merit[0] += 2 * loads[gpus[0]]++ + 1;
    merit[1] += distance != Distance::local ? 1 : 0;
    merit[2] += distance == Distance::remote ? 1 : 0;
  }
  return merit;
}

std::vector<Binding> bindings_of(const Plan& node) {
  std::vector<Binding> bindings;
  bindings.reserve(node.ranks.size());
  for (const Placement& rank : node.ranks)
    bindings.push_back({rank.cpus, {rank.gpus.at(0).id.pci.bus - 1}});
  return bindings;
}

NodeMerit spill_merit(const Topology& machine, const std::vector<Binding>& ranks) {
  NodeMerit merit = gpu_merit(machine, ranks);
  for (const Binding& rank : ranks) merit[3] += machine.numa_of(rank.cpus).size() > 1 ? 1 : 0;
  return merit;
}

/// Tries every GPU for each rank, and every way to draw its cores from the NUMA nodes.
struct SpillSearch {
  void add_rank(int first_gpu) {
    if (std::ssize(ranks) == count) {
      best = std::min(best, spill_merit(machine, ranks));
      return;
    }
    for (int gpu = first_gpu; gpu < std::ssize(machine.gpus()); ++gpu) draw({{}, {gpu}}, 0, each);
  }

  void draw(const Binding& rank, std::size_t domain, int missing) {
    if (missing == 0) {
      ranks.push_back(rank);
      add_rank(rank.gpus[0]);
      ranks.pop_back();
    }
    if (missing == 0 || domain == free.size()) return;
    draw(rank, domain + 1, missing);
    for (int cores = 1; cores <= std::min(missing, free[domain]); ++cores) {
      free[domain] -= cores;
      draw({rank.cpus | machine.domains()[domain].cpus, rank.gpus}, domain + 1, missing - cores);
      free[domain] += cores;
    }
  }

  const Topology& machine;
  int count;
  int each;
  std::vector<int> free;
  std::vector<Binding> ranks;
  NodeMerit best{1000};
};

}  // namespace

BOOST_AUTO_TEST_CASE(spills_equal_brute_force) {
  Dice dice(11);
  for (int trial = 0; trial < 300; ++trial) {
    const Topology machine = random_machine(dice, 4, 3);
    const int cores = usable_cores(machine, machine.cpus());
    if (machine.gpus().empty() || cores < 2 || cores > 12) continue;
    const int count = dice.between(1, std::min(3, cores / 2));
    SpillSearch search{machine, count, std::max(2, cores / count - dice.between(0, 1))};
    for (const NumaDomain& domain : machine.domains())
      search.free.push_back(usable_cores(machine, domain.cpus));
    search.add_rank(0);
    BOOST_REQUIRE_MESSAGE(
        spill_merit(machine, bindings_of(plan(machine, count, {.cores_per_rank = search.each}))) ==
            search.best,
        "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(dividing_with_differing_visible_lists_equals_brute_force) {
  Dice dice(12);
  for (int trial = 0; trial < 300; ++trial) {
    const Topology machine = random_machine(dice, 4, 4);
    const int cores = usable_cores(machine, machine.cpus());
    if (machine.gpus().empty()) continue;
    const int domains = static_cast<int>(machine.domains().size());
    std::vector<RankFacts> ranks(dice.between(1, std::min(domains > 2 ? 3 : 4, cores)));
    std::vector<std::vector<int>> lists;
    std::vector<int> choices;
    for (RankFacts& rank : ranks) {
      rank = rank_on(machine, machine.allowed_cpus(),
                     lists.emplace_back(dice.some_of(all_gpus(machine))));
      choices.push_back(domains * static_cast<int>(lists.back().size()));
    }
    NodeMerit best{1000};
    std::vector<int> digits(ranks.size(), 0);
    do {
      std::vector<Binding> bindings;
      std::vector<int> ranks_in(domains, 0);
      int smallest = cores;
      for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        const CpuSet& cpus = machine.domains()[digits[rank] % domains].cpus;
        bindings.push_back({cpus, {lists[rank][digits[rank] / domains]}});
        smallest =
            std::min(smallest, usable_cores(machine, cpus) / ++ranks_in[digits[rank] % domains]);
      }
      NodeMerit merit = gpu_merit(machine, bindings);
      merit[3] = -smallest;
      if (smallest > 0) best = std::min(best, merit);
    } while (next_combination(digits, choices));

    const Plan node = decided(machine, ranks, CpuPolicy::divide);
    NodeMerit got = gpu_merit(machine, bindings_of(node));
    got[3] = -std::ranges::min(node.ranks, {}, &Placement::cores).cores;
    BOOST_REQUIRE_MESSAGE(got == best, "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(nics_have_the_best_rate_the_best_path_and_its_true_bandwidth) {
  Dice dice(13);
  for (int trial = 0; trial < 300; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = with_links_and_nics(dice, random_machine(dice, 4, 4));
    if (machine.gpus().empty() || machine.nics().empty()) continue;
    const int fastest = std::ranges::max(machine.nics(), {}, &Nic::megabits).megabits();
    for (const Placement& rank :
         plan(machine, dice.between(1, usable_cores(machine, machine.cpus()))).ranks) {
      const PciLocation& gpu = machine.gpu(rank.gpus.at(0).id).location;
      const Nic& nic = *std::ranges::find(machine.nics(), rank.nics.at(0).name, &Nic::name);
      BOOST_REQUIRE(nic.megabits() == fastest);
      BOOST_REQUIRE(rank.nics[0].mbps ==
                    nic.location.chain[0].link.mbps);  // no GPU's link is slower
      for (const Nic& other : machine.nics())
        BOOST_REQUIRE(other.megabits() < fastest ||
                      path_between(gpu, other.location).type >= rank.nics[0].path);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
