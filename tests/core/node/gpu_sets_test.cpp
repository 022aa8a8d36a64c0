#include <bit>
#include <rankfit/paths.hpp>
#include <set>

#include "core/node/gpus/islands.hpp"
#include "tests/core/random_machines.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(gpu_sets)

namespace {

/// Squared loads; pairs that are not local, and remote; sets that are not linked, and that lie in
/// several packages; minus their bandwidth; their NUMA nodes; and their PCIe path types.
using SetMerit = std::array<long, 8>;

std::vector<int> members_of(unsigned mask) {
  std::vector<int> gpus;
  for (; mask != 0; mask &= mask - 1) gpus.push_back(std::countr_zero(mask));
  return gpus;
}

SetMerit merit_of_set(const Topology& machine, const CpuSet& cpus, unsigned mask) {
  SetMerit merit{};
  const std::vector<int> gpus = members_of(mask);
  std::set<std::optional<int>> nodes;
  std::set<int> packages;
  unsigned reached = 1U << gpus.front();
  for (const int one : gpus) {
    const Gpu& gpu = machine.gpus()[one];
    merit[1] += machine.distance(cpus, gpu.location) != Distance::local ? 1 : 0;
    merit[2] += machine.distance(cpus, gpu.location) == Distance::remote ? 1 : 0;
    nodes.insert(gpu.location.numa);
    packages.insert(gpu.location.numa
                        ? machine.cores()[machine.cores_of(gpu.location.local_cpus).front()].package
                        : -1);
    for (const int from : gpus) {
      for (const int to : gpus) {
        if ((reached >> from & 1) != 0 &&
            machine.link_mbps(machine.gpus()[from].id, machine.gpus()[to].id) > 0)
          reached |= 1U << to;
      }
      if (from >= one) continue;
      merit[5] -= machine.link_mbps(gpu.id, machine.gpus()[from].id);
      merit[7] += static_cast<int>(path_between(gpu.location, machine.gpus()[from].location).type);
    }
  }
  merit[3] = reached != mask ? 1 : 0;
  merit[4] = packages.size() > 1 ? 1 : 0;
  merit[6] = std::ssize(nodes);
  return merit;
}

struct SetTrial {
  /// For each rank, the merit of every set that it may have.
  SetTrial(const Topology& machine, const std::vector<RankFacts>& ranks, bool is_plan)
      : gpus(machine.gpus().size()) {
    for (const RankFacts& rank : ranks) {
      unsigned seen = 0;
      for (const VisibleGpu& gpu : rank.devices.gpus) seen |= 1U << (gpu.id.pci.bus - 1);
      auto& own = merits.emplace_back();
      for (unsigned mask = 1; mask < 1U << gpus; ++mask) {
        if ((mask & ~seen) != 0 || std::popcount(mask) != rank.request.gpus) continue;
        own[mask] = merit_of_set(machine, rank.process.cpus, mask);
        // A plan prefers GPUs whose place is known only after the links, which this leaves open.
        if (is_plan) own[mask][1] = own[mask][2] = own[mask][6] = own[mask][7] = 0;
      }
    }
  }

  [[nodiscard]] SetMerit total(const std::vector<unsigned>& masks) const {
    SetMerit sum{};
    std::vector<int> loads(gpus, 0);
    for (std::size_t rank = 0; rank < masks.size(); ++rank) {
      std::ranges::transform(sum, merits[rank].at(masks[rank]), sum.begin(), std::plus());
      for (const int gpu : members_of(masks[rank])) sum[0] += 2 * loads[gpu]++ + 1;
    }
    return sum;
  }

  [[nodiscard]] SetMerit best(std::vector<unsigned> masks = {}) const {
    if (masks.size() == merits.size()) return total(masks);
    SetMerit least{1000};
    masks.emplace_back();
    for (const auto& [mask, merit] : merits[masks.size() - 1]) {
      masks.back() = mask;
      least = std::min(least, best(masks));
    }
    return least;
  }

  std::size_t gpus;
  std::vector<std::map<unsigned, SetMerit>> merits;
};

std::vector<unsigned> masks_of(const Plan& node) {
  std::vector<unsigned> masks(node.ranks.size(), 0);
  for (const Placement& rank : node.ranks) {
    for (const PlacedGpu& gpu : rank.gpus) masks[rank.local_rank] |= 1U << (gpu.id.pci.bus - 1);
  }
  return masks;
}

std::string ordinals_of(const Plan& node) {
  return each_rank(node, [](const Placement& rank) {
    std::set<int> ordinals;
    for (const PlacedGpu& gpu : rank.gpus) ordinals.insert(gpu.ordinal);
    std::string text;
    for (const int ordinal : ordinals)
      text.append(text.empty() ? "" : "+").append(std::to_string(ordinal));
    return text;
  });
}

}  // namespace

BOOST_AUTO_TEST_CASE(picks_and_plans_equal_brute_force) {
  Dice dice(10);
  for (int trial = 0; trial < 400; ++trial) {
    const Topology machine = with_links_and_nics(dice, random_machine(dice, 4, 6));
    const int gpus = static_cast<int>(machine.gpus().size());
    const bool is_plan = trial % 2 == 0;
    if (gpus < 3) continue;
    std::vector<RankFacts> ranks(dice.between(1, std::min(3, machine.allowed_cpus().size())));
    const int size = dice.between(2, gpus - 1);
    for (RankFacts& rank : ranks) {
      const std::vector<int> seen =
          is_plan || dice.one_in(2) ? all_gpus(machine) : dice.some_of(all_gpus(machine));
      rank = rank_on(machine,
                     is_plan ? machine.allowed_cpus() : dice.one_of(machine.domains()).cpus, seen);
      rank.request.gpus =
          std::min(static_cast<int>(seen.size()), trial % 4 < 2 ? size : dice.between(1, 3));
    }
    const SetTrial sets(machine, ranks, is_plan);
    const Plan node = decided(machine, ranks, is_plan ? CpuPolicy::widen : CpuPolicy::keep);
    BOOST_REQUIRE_MESSAGE(sets.total(masks_of(node)) == sets.best(), "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(published_machines_get_their_published_sets) {
  const auto planned = [](const char* name, int ranks, int size) {
    return ordinals_of(plan(testing::preset(name), ranks, {.gpus_per_rank = size}));
  };
  BOOST_TEST(planned("dgx-1", 4, 2) == "0+3 1+2 4+7 5+6");
  BOOST_TEST(planned("dgx-1", 2, 4) == "0+1+2+3 4+5+6+7");
  BOOST_TEST(planned("aurora", 2, 4) == "0+1+2+3 6+7+8+9");
  BOOST_TEST(planned("aurora", 2, 2) == "0+1 6+7");
  const Topology frontier = testing::preset("frontier");
  BOOST_TEST(ordinals_of(decided(frontier, std::vector(4, rank_on(frontier, frontier.cpus())),
                                 CpuPolicy::keep, {.gpus_per_rank = 2})) == "0+1 2+3 4+5 6+7");
}

BOOST_AUTO_TEST_CASE(ranks_whose_first_gpus_share_a_nic_use_that_of_another) {
  std::set<std::string> nics;
  for (const Placement& rank : plan(testing::preset("dgx-1"), 4, {.gpus_per_rank = 2}).ranks) {
    nics.insert(rank.nics.at(0).name);
    BOOST_TEST((rank.nics[0].path == PathType::pix));
  }
  BOOST_TEST(nics.size() == 4U);
}

BOOST_AUTO_TEST_CASE(many_alike_gpus_stay_in_their_packages) {
  for (const int each : {20, 70}) {
    std::vector<std::optional<int>> nodes(std::size_t{2} * each);
    for (int gpu = 0; gpu < 2 * each; ++gpu) nodes[gpu] = gpu / (each / 10);
    const Topology machine(with_gpus(machine_of({.packages = 2, .numa = 10}), nodes));
    const Plan node = plan(machine, 2 * (each / 3), {.gpus_per_rank = 3});
    for (const Placement& rank : node.ranks) {
      for (const PlacedGpu& gpu : rank.gpus)
        BOOST_REQUIRE(*gpu.numa / 10 == *rank.gpus[0].numa / 10);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_set_that_links_do_not_connect_is_a_finding_where_there_are_links) {
  const auto unlinked = [](std::string_view preset, int gpus) {
    return finding(plan(testing::preset(preset), 1, {.gpus_per_rank = gpus}), "gpus-unlinked");
  };
  BOOST_TEST(mentions(unlinked("bridged-pairs", 3), "links do not connect"));
  BOOST_TEST(unlinked("bridged-pairs", 2).empty());
  BOOST_TEST(unlinked("dgx-1", 8).empty());
  BOOST_TEST(unlinked("two-socket", 3).empty());
}

BOOST_AUTO_TEST_CASE(sets_do_not_pile_up_where_other_ranks_could_even_out_the_loads) {
  const Plan node = plan_programs({{"a", testing::preset("dgx-a100")}},
                                  {{.ranks = 2, .gpus_per_rank = 2}, {.ranks = 12}});
  BOOST_TEST(node.ranks.at(0).numa != node.ranks.at(1).numa);
}

BOOST_AUTO_TEST_CASE(islands_are_found_on_nodes_of_any_size) {
  Dice dice(17);
  for (const auto& [islands, is_ring] :
       {std::pair{3, false}, std::pair{5, true}, std::pair{18, false}, std::pair{18, true}}) {
    std::vector<std::optional<int>> nodes(8 * std::size_t(islands));
    for (auto& node : nodes) node = dice.between(0, 1);
    MachineFacts facts = with_gpus(machine_of({.packages = 2, .cores = 36}), nodes);
    std::vector<GpuId> ids;
    for (const Gpu& gpu : facts.gpus)
      ids.insert(ids.begin() + dice.between(0, static_cast<int>(ids.size())), gpu.id);
    for (std::size_t one = 0; one < ids.size(); ++one) {
      for (std::size_t step = 1; step <= (is_ring ? 1U : 4U); ++step)
        facts.gpu_links.push_back({ids[one], ids[one - one % 8 + (one + step) % 8], 50'000});
    }
    const Topology machine(facts);
    const std::vector<std::vector<Program>> jobs{
        {{.ranks = islands, .gpus_per_rank = 8}},
        {{.ranks = 2 * islands, .gpus_per_rank = 4}},
        {{.ranks = 2, .gpus_per_rank = 4}, {.ranks = islands - 1, .gpus_per_rank = 8}}};
    for (const std::vector<Program>& job : jobs) {
      for (const Placement& rank : plan_programs({{"a", machine}}, job).ranks) {
        std::vector<Gpu> own;
        own.reserve(rank.gpus.size());
        for (const PlacedGpu& gpu : rank.gpus) own.push_back(machine.gpu(gpu.id));
        BOOST_TEST(islands_of(machine, own).count() == 1,
                   islands << " islands, rank " << rank.rank << " of " << job.front().ranks);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_gpu_in_a_package_without_the_ranks_cpus_is_a_finding) {
  const Topology machine(with_gpus(machine_of({.packages = 2}), {0, 1}));
  BOOST_TEST(finding(plan(machine, 1, {.gpus_per_rank = 2}), "gpu-remote").empty());
  BOOST_TEST(cpus_of(plan(machine, 1, {.cores_per_rank = 4, .gpus_per_rank = 2})) == "0-1,4-5");
  const Plan confined = plan(machine, 1, {.cpus = CpuSet::parse("4-7"), .gpus_per_rank = 2});
  BOOST_TEST(buses_of(confined) == "2+1");
  BOOST_TEST(mentions(finding(confined, "gpu-remote"), "another socket"));
}

BOOST_AUTO_TEST_SUITE_END()
