#include <map>
#include <numeric>
#include <set>

#include "tests/core/random_machines.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(plan_promises)

namespace {

/// Squared loads, not local, remote, and minus the smallest share; for ranks as (domain, GPU).
std::array<int, 4> plan_merit(const Topology& machine,
                              const std::vector<std::pair<int, int>>& ranks) {
  std::array<int, 4> total{0, 0, 0, -1000};
  std::map<int, int> loads;
  std::map<int, int> tenants;
  for (const auto& [domain, gpu] : ranks) {
    const CpuSet& cpus = machine.domains()[domain].cpus;
    const Distance distance = machine.distance(cpus, machine.gpus()[gpu].location);
    total[0] += 2 * loads[gpu]++ + 1;
    total[1] += distance != Distance::local ? 1 : 0;
    total[2] += distance == Distance::remote ? 1 : 0;
    total[3] = std::max(total[3], -(usable_cores(machine, cpus) / ++tenants[domain]));
  }
  return total[3] == 0 ? std::array{1000, 0, 0, 0} : total;
}

void require_private_whole_cores(const Topology& machine, const Plan& node) {
  std::set<int> taken;
  for (const Placement& rank : node.ranks) {
    BOOST_REQUIRE(!rank.cpus.empty() && machine.allowed_cpus().includes(rank.cpus));
    for (const int core : machine.cores_of(rank.cpus)) {
      BOOST_REQUIRE(taken.insert(core).second);
      BOOST_REQUIRE(rank.cpus.includes(machine.cores()[core].cpus & machine.allowed_cpus()));
    }
  }
}

void require_even_gpus(const Topology& machine, const Plan& node, std::size_t each) {
  std::map<GpuId, int> loads;
  for (const Gpu& gpu : machine.gpus()) loads[gpu.id] = 0;
  for (const Placement& rank : node.ranks) {
    std::set<GpuId> own;
    for (const PlacedGpu& gpu : rank.gpus) loads.at(gpu.id) += own.insert(gpu.id).second ? 1 : 0;
    BOOST_REQUIRE(own.size() == (loads.empty() ? 0 : each));
  }
  for (const auto& one : loads) {
    for (const auto& other : loads) BOOST_REQUIRE(one.second <= other.second + 1);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(small_plans_equal_brute_force) {
  Dice dice(4);
  for (int trial = 0; trial < 250; ++trial) {
    const Topology machine = random_machine(dice, 4, 3);
    const int gpus = static_cast<int>(machine.gpus().size());
    if (gpus == 0) continue;
    const int count = dice.between(1, std::min(4, usable_cores(machine, machine.cpus())));
    std::array best{1000, 0, 0, 0};
    std::vector<int> digits(count, 0);
    do {
      if (!std::ranges::is_sorted(digits)) continue;
      std::vector<std::pair<int, int>> ranks(count);
      std::ranges::transform(digits, ranks.begin(),
                             [&](int digit) { return std::pair(digit / gpus, digit % gpus); });
      best = std::min(best, plan_merit(machine, ranks));
    } while (next_combination(
        digits, std::vector(count, gpus * static_cast<int>(machine.domains().size()))));

    std::vector<std::pair<int, int>> ranks;
    int smallest = 1000;
    for (const Placement& rank : plan(machine, count).ranks) {
      ranks.emplace_back(rank.numa.at(0), rank.gpus.at(0).ordinal);
      smallest = std::min(smallest, usable_cores(machine, rank.cpus));
    }
    BOOST_REQUIRE_MESSAGE(plan_merit(machine, ranks) == best && smallest == -best[3],
                          "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(ranks_have_private_equal_shares_inside_one_node_in_gpu_order) {
  Dice dice(5);
  for (int trial = 0; trial < 600; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = random_machine(dice, 8, 9);
    const int count = dice.between(1, usable_cores(machine, machine.cpus()));
    const Plan node = plan(machine, count);
    BOOST_REQUIRE(std::ssize(node.ranks) == count);
    require_private_whole_cores(machine, node);
    require_even_gpus(machine, node, 1);
    if (machine.gpus().empty() && count < std::ssize(machine.numa_of(machine.allowed_cpus())))
      continue;

    std::map<int, int> tenants;
    for (const Placement& rank : node.ranks) ++tenants[rank.numa.at(0)];
    for (const Placement& rank : node.ranks) {
      BOOST_REQUIRE(rank.numa.size() == 1);
      BOOST_REQUIRE(usable_cores(machine, rank.cpus) ==
                    usable_cores(machine, machine.domains()[rank.numa[0]].cpus) /
                        tenants[rank.numa[0]]);
    }
    BOOST_REQUIRE(std::ranges::is_sorted(node.ranks, {}, [](const Placement& rank) {
      return rank.gpus.empty() ? GpuId() : rank.gpus[0].id;
    }));
  }
}

BOOST_AUTO_TEST_CASE(any_count_of_cores_and_gpus_that_fits_is_given_exactly) {
  Dice dice(6);
  for (int trial = 0; trial < 600; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = random_machine(dice, 8, 9);
    const int cores = usable_cores(machine, machine.cpus());
    const int each = dice.between(1, dice.between(1, cores));
    const int gpus = dice.between(1, std::clamp(static_cast<int>(machine.gpus().size()), 1, 4));
    const Plan node = plan(machine, dice.between(1, cores / each),
                           {.cores_per_rank = each, .gpus_per_rank = gpus});
    require_private_whole_cores(machine, node);
    require_even_gpus(machine, node, gpus);
    for (const Placement& rank : node.ranks)
      BOOST_REQUIRE(usable_cores(machine, rank.cpus) == each);
    if (!machine.gpus().empty()) continue;  // optimum_test.cpp holds those against brute force
    int room = 0;
    for (const NumaDomain& domain : machine.domains())
      room += usable_cores(machine, domain.cpus) / each;
    const auto unspilt = std::ranges::count_if(
        node.ranks, [](const Placement& rank) { return rank.numa.size() == 1; });
    BOOST_REQUIRE(unspilt == std::min<std::ptrdiff_t>(room, std::ssize(node.ranks)));
  }
}

BOOST_AUTO_TEST_CASE(threads_are_shared_only_past_their_number_and_then_evenly) {
  Dice dice(7);
  for (int trial = 0; trial < 300; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = random_machine(dice, 4, 5);
    const int threads = machine.allowed_cpus().size();
    const int count = dice.between(usable_cores(machine, machine.cpus()), 2 * threads);
    const Plan node = plan(machine, count, {.oversubscribe = true});
    require_even_gpus(machine, node, 1);
    std::map<int, int> users;
    for (const Placement& rank : node.ranks) {
      BOOST_REQUIRE(!rank.cpus.empty() && machine.allowed_cpus().includes(rank.cpus));
      for (const int cpu : rank.cpus.to_vector())
        BOOST_REQUIRE(++users[cpu] <= (count + threads - 1) / threads);
    }
  }
}

BOOST_AUTO_TEST_CASE(dividing_respects_each_ranks_gpus_cpuset_and_own_number_of_cores) {
  Dice dice(8);
  for (int trial = 0; trial < 600; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const Topology machine = random_machine(dice, 4, 4);
    const std::vector<int> cores = machine.cores_of(machine.allowed_cpus());
    std::vector<int> all(machine.gpus().size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<RankFacts> ranks(dice.between(1, std::min(6, static_cast<int>(cores.size()))));
    for (RankFacts& rank : ranks)
      rank = rank_on(machine, {}, all.empty() || trial % 2 == 0 ? all : dice.some_of(all));
    for (std::size_t index = 0; index < cores.size(); ++index) {
      RankFacts& owner =
          ranks[index < ranks.size() ? index : dice.between(0, static_cast<int>(ranks.size()) - 1)];
      owner.process.cpus |= machine.cores()[cores[index]].cpus & machine.allowed_cpus();
    }
    const bool bound_apart = dice.one_in(2);
    for (RankFacts& rank : ranks) {
      if (dice.one_in(4)) rank.process.allowed = rank.process.cpus;
      if (!bound_apart) rank.process.cpus = rank.process.allowed;
    }

    const Plan node = decided(machine, ranks, CpuPolicy::divide);
    require_private_whole_cores(machine, node);
    for (const Placement& rank : node.ranks) {
      const RankFacts& facts = ranks[rank.rank];
      BOOST_REQUIRE(facts.process.allowed.includes(rank.cpus));
      BOOST_REQUIRE(all.empty() ||
                    rank.gpus.at(0).id == facts.devices.gpus.at(rank.gpus[0].ordinal).id);
      const bool keeps_its_number =
          usable_cores(machine, rank.cpus) >= usable_cores(machine, facts.process.cpus);
      BOOST_REQUIRE(!bound_apart || ranks.size() == 1 || keeps_its_number);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
