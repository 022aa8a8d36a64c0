#include "core/order/mapper.hpp"

#include <algorithm>
#include <map>
#include <rankfit/testing/presets.hpp>

#include "base/posix/thread_pool.hpp"
#include "core/order/grid.hpp"
#include "core/order/locate.hpp"
#include "core/order/random.hpp"
#include "tests/core/order/jobs.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

using order::Flow;
using order::Grid;
using order::Load;
using order::map_ranks;
using order::SlotTree;
using order::Traffic;

/// An uneven tree with its slots in any order, and uneven traffic on it.
struct RandomJob {
  RandomJob(int size, order::Random& random) : ranks(size) {
    const int nodes = 1 + random.below(1 + size / 2);
    for (int slot = 0; slot < size; ++slot) {
      const int node = random.below(nodes);
      slots.list.push_back(
          {std::to_string(node % 3), std::to_string(node), std::to_string(random.below(2))});
    }
    for (std::int64_t distance = 0; distances.size() < 4;)
      distances.push_back(distance += random.below(4) == 0 ? 0 : random.below(100));
    for (int count = random.below(std::size_t{4} * size); count > 0; --count) {
      const int from = random.below(4) == 0 ? 0 : random.below(size);
      flows.push_back({from, random.below(size), std::int64_t{1} << random.below(20)});
    }
  }

  /// By the definition, from the addresses.
  [[nodiscard]] Load load(const std::vector<int>& slot_of) const {
    Load load;
    std::map<std::string, std::int64_t> leaving;
    for (const Flow& flow : flows) {
      if (flow.from == flow.to) continue;
      const order::Slot& one = slots.list[slot_of[flow.from]];
      const order::Slot& other = slots.list[slot_of[flow.to]];
      const int apart = one.switches != other.switches ? 3
                        : one.host != other.host       ? 2
                        : one.inside != other.inside   ? 1
                                                       : 0;
      load.cost += order::Cost{flow.bytes} * distances[apart];
      if (apart < 2) continue;
      load.inter_node_bytes += flow.bytes;
      for (const order::Slot* end : {&one, &other})
        load.worst_node_bytes = std::max(load.worst_node_bytes, leaving[end->host] += flow.bytes);
    }
    return load;
  }

  [[nodiscard]] order::Order ordered(const order::MapOptions& options) const {
    return map_ranks(Traffic(ranks, flows), SlotTree(slots, distances), options);
  }

  int ranks;
  order::Slots slots;
  std::vector<std::int64_t> distances;
  std::vector<Flow> flows;
};

Traffic shuffled(const Traffic& traffic) {
  std::vector<int> number = order::identity(traffic.ranks());
  order::Random().shuffle(number);
  std::vector<Flow> flows;
  traffic.for_each_pair([&](int rank, int peer, std::int64_t bytes) {
    flows.push_back({number[rank], number[peer], bytes});
  });
  return {traffic.ranks(), flows};
}

/// The MB/s of each step of a ring on one Frontier node, where ranks in turn hold its GPUs.
std::vector<int> ring_on_frontier(int ranks) {
  const std::vector<Host> hosts{{"n", testing::preset("frontier")}};
  const Plan job = plan(hosts, ranks);
  const order::Order ring =
      map_ranks(traffic_of(Grid{{ranks}, {1}}), SlotTree(order::slots_of_plan(job, hosts)));
  std::vector<int> steps;
  for (int rank = 0; rank < ranks; ++rank) {
    const GpuId& from = job.ranks[ring.slot_of[rank]].gpus.at(0).id;
    const GpuId& to = job.ranks[ring.slot_of[(rank + 1) % ranks]].gpus.at(0).id;
    if (from != to) steps.push_back(hosts[0].topology.link_mbps(from, to) / 1000);
  }
  std::ranges::sort(steps);
  return steps;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(mapper)

BOOST_AUTO_TEST_CASE(keeps_its_promise_on_uneven_trees) {
  order::Random random;
  int improved = 0;
  for (int round = 0; round < 10; ++round) {
    const RandomJob job(1 + random.below(28), random);
    const order::Order capped = job.ordered({});
    const order::Order total = job.ordered({.minimize_total = true});
    for (const order::Order& result : {capped, total}) {
      BOOST_REQUIRE(std::ranges::is_permutation(result.slot_of, order::identity(job.ranks)));
      BOOST_CHECK(result.before == job.load(order::identity(job.ranks)));
      BOOST_CHECK(result.after == job.load(result.slot_of));
      BOOST_CHECK(result.after.cost < result.before.cost || std::ranges::is_sorted(result.slot_of));
    }
    BOOST_TEST(capped.after.worst_node_bytes <= capped.before.worst_node_bytes);
    improved += capped.after.cost < capped.before.cost ? 1 : 0;
    if (round % 5 == 0) BOOST_TEST(job.ordered({}).slot_of == capped.slot_of);
  }
  BOOST_TEST(improved > 5);
}

BOOST_AUTO_TEST_CASE(matches_brute_force_on_tiny_jobs) {
  order::Random random;
  for (int round = 0; round < 42; ++round) {
    const RandomJob job(round < 40 ? 1 + round % 6 : 7, random);
    std::vector<int> slot_of = order::identity(job.ranks);
    const Load given = job.load(slot_of);
    order::Cost least = given.cost;
    order::Cost least_capped = given.cost;
    while (std::ranges::next_permutation(slot_of).found) {
      const Load load = job.load(slot_of);
      least = std::min(least, load.cost);
      if (load.worst_node_bytes <= given.worst_node_bytes)
        least_capped = std::min(least_capped, load.cost);
    }
    BOOST_CHECK(job.ordered({.minimize_total = true}).after.cost == least);
    BOOST_CHECK(job.ordered({}).after.cost == least_capped);
  }
}

// These are too many ranks for the mapper to try every order, so this holds the search to account.
BOOST_AUTO_TEST_CASE(the_search_comes_within_half_a_percent_of_brute_force) {
  order::Random random;
  for (int round = 0; round < 6; ++round) {
    RandomJob job(11, random);
    job.slots = slots_at("s.a/0 s.a/0 s.a/0 s.a/0 s.a/0 s.a/0 s.b/0 s.b/0 t.c/0 t.c/0 t.c/0");
    job.distances = {1, 1, 100, 300};
    std::vector<int> slot_of{0, 0, 0, 0, 0, 0, 6, 6, 8, 8, 8};
    order::Cost least = job.load(slot_of).cost;
    while (std::ranges::next_permutation(slot_of).found)
      least = std::min(least, job.load(slot_of).cost);
    const order::Cost found = job.ordered({.minimize_total = true}).after.cost;
    BOOST_TEST(static_cast<double>(found) <= 1.005 * static_cast<double>(least));
  }
}

// Hubs 0 and 2 of each eight ranks have a node each. Putting them together saves 30 - 2 * 5 bytes,
// but their node then carries the light traffic of both.
BOOST_AUTO_TEST_CASE(the_busiest_node_is_spared_unless_only_the_total_counts) {
  std::vector<Flow> flows;
  for (const int first : {0, 8, 16}) {
    for (const Flow& flow :
         {Flow{0, 2, 30}, {0, 1, 5}, {2, 3, 5}, {0, 4, 40}, {2, 6, 40}, {4, 5, 500}, {6, 7, 500}})
      flows.push_back({first + flow.from, first + flow.to, flow.bytes});
  }
  const Traffic traffic(24, flows);
  const SlotTree tree(even_slots(24, 2));
  const order::Order total = map_ranks(traffic, tree, {.minimize_total = true});
  BOOST_TEST(total.before.worst_node_bytes == 70);
  BOOST_TEST(total.after.worst_node_bytes == 90);
  BOOST_TEST(total.after.inter_node_bytes == 3 * 90);
  BOOST_TEST(map_ranks(traffic, tree).after.worst_node_bytes == 70);
}

BOOST_AUTO_TEST_CASE(a_grid_gets_cubes_however_its_ranks_are_numbered) {
  const Traffic grid = traffic_of(Grid{{4, 4, 4}});
  for (const Traffic& traffic : {grid, shuffled(grid)}) {
    // Three planes of 16 pairs, each with a byte both ways.
    BOOST_TEST(map_ranks(traffic, SlotTree(even_slots(64, 8, 4))).after.inter_node_bytes == 96);
  }
}

BOOST_AUTO_TEST_CASE(a_large_job_is_searched_under_numbers_of_its_own) {
  std::vector<Flow> flows;
  flows.reserve(100);
  for (int rank = 0; rank < 100; ++rank) flows.push_back({rank, 8199 - rank, 1});
  const order::Order result = map_ranks(Traffic(8200, flows), SlotTree(even_slots(8200, 4100)));
  BOOST_TEST(result.before.inter_node_bytes == 100);
  BOOST_TEST(result.after.inter_node_bytes == 0);
}

BOOST_AUTO_TEST_CASE(heavy_faces_stay_inside_a_node) {
  const Traffic traffic = traffic_of(Grid{{4, 4}, {}, {1000, 1}});
  const order::Order result = map_ranks(traffic, SlotTree(even_slots(16, 4)));
  BOOST_TEST(result.before.inter_node_bytes == 24'000);
  BOOST_TEST(result.after.inter_node_bytes == 24);
}

BOOST_AUTO_TEST_CASE(the_best_order_is_left_as_it_is) {
  const order::Order result = map_ranks(traffic_of(Grid{{24}}), SlotTree(even_slots(24, 4)));
  BOOST_TEST(result.slot_of == order::identity(24));
  BOOST_CHECK(result.after == result.before);
}

BOOST_AUTO_TEST_CASE(exabytes_do_not_overflow) {
  constexpr std::int64_t heavy = std::int64_t{1} << 59;
  std::vector<Flow> flows{{0, 1, 1}};
  for (int rank = 0; rank < 6; ++rank) flows.push_back({rank, rank + 6, heavy});
  const order::Order result =
      map_ranks(Traffic(12, flows), SlotTree(even_slots(12, 2), {1, 1'000'000'000, 1'000'000'000}));
  BOOST_CHECK(result.before.cost == order::Cost{heavy} * 6'000'000'000 + 1);
  BOOST_CHECK(result.after.cost == order::Cost{heavy} * 6 + 1'000'000'000);
}

BOOST_AUTO_TEST_CASE(a_ring_on_frontier_follows_the_strongest_links) {
  const std::vector<int> best{50, 50, 100, 100, 200, 200, 200, 200};
  BOOST_TEST(ring_on_frontier(8) == best);
  BOOST_TEST(ring_on_frontier(16) == best);
}

BOOST_AUTO_TEST_CASE(progress_only_rises) {
  std::vector<double> shares;
  map_ranks(traffic_of(Grid{{4, 4}}), SlotTree(even_slots(16, 4, 2)),
            {.progress = [&](double share) { shares.push_back(share); }});
  BOOST_TEST(shares.size() > 10U);
  BOOST_TEST(
      std::ranges::is_sorted(shares, [](double one, double other) { return one + 1e-9 < other; }));
  BOOST_TEST(shares.back() <= 1.0);
}

BOOST_AUTO_TEST_CASE(each_rank_needs_a_slot) {
  BOOST_TEST(fails_with(ErrorKind::input, "6 ranks and there are 4 slots",
                        [] { map_ranks(traffic_of(Grid{{6}}), SlotTree(even_slots(4, 2))); }));
}

BOOST_AUTO_TEST_CASE(the_number_of_threads_changes_no_order) {
  order::Random random;
  // The larger job is annealed in blocks.
  for (const int ranks : {300, 8200}) {
    const RandomJob job(ranks, random);
    const Traffic traffic(ranks, job.flows);
    const SlotTree tree(even_slots(ranks, 20, 10));
    const order::Order alone = map_ranks(traffic, tree);
    BOOST_TEST((alone.after.cost < alone.before.cost));
    ThreadPool pool(5);
    BOOST_TEST(map_ranks(traffic, tree, {.parallel_for = pool.parallel_for()}).slot_of ==
               alone.slot_of);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
