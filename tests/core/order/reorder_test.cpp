#include <algorithm>
#include <rankfit/collectives.hpp>
#include <rankfit/order.hpp>
#include <rankfit/plan.hpp>
#include <rankfit/testing/cluster.hpp>
#include <rankfit/testing/presets.hpp>
#include <rankfit/testing/sources.hpp>

#include "core/order/levels.hpp"
#include "tests/support/support.hpp"
#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

using testing::Cluster;

/// Unbound ranks on Frontier's nodes, which see no GPU.
struct PlainNode {
  testing::FakeTopologySource machine{testing::preset("frontier")};
  testing::FakeDeviceSource devices{VisibleGpus()};
};

/// As on a live machine, where the links are slow to read.
struct LinksOnRequest : testing::FakeTopologySource {
  using FakeTopologySource::FakeTopologySource;

  [[nodiscard]] Topology topology() const override {
    MachineFacts facts = topology_with_links().facts();
    facts.gpu_links.clear();
    return Topology(facts);
  }
  [[nodiscard]] Topology topology_with_links() const override {
    return FakeTopologySource::topology();
  }
};

/// Each rank talks to the one half the job away.
std::vector<Neighbour> opposite(const Communicator& job) {
  return {{(job.rank() + job.size() / 2) % job.size(), 100}};
}

/// The old number of the process that has each new one.
std::vector<int> holders(Cluster& cluster, const std::function<NewRank(Communicator&)>& choose) {
  std::vector<int> numbers(cluster.size());
  std::vector<int> successors(cluster.size());
  cluster.run([&](Communicator& job) {
    const NewRank chosen = choose(job);
    numbers[job.rank()] = chosen.rank;
    successors[job.rank()] = chosen.successor;
  });
  BOOST_REQUIRE(std::ranges::is_permutation(numbers, order::identity(cluster.size())));
  BOOST_TEST(successors == order::inverse(numbers));
  return successors;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(reordering, PlainNode)

BOOST_AUTO_TEST_CASE(peers_end_on_one_node) {
  Cluster cluster({2, 4, 4, 2});
  const std::vector<int> holder = holders(cluster, [&](Communicator& job) {
    const NewRank chosen = new_rank(job, machine, devices, opposite(job));
    BOOST_TEST(chosen.before.inter_node_bytes == 1200);
    BOOST_TEST(chosen.after.inter_node_bytes == 0);
    return chosen;
  });
  for (int rank = 0; rank < 6; ++rank)
    BOOST_TEST(cluster.node_of(holder[rank]) == cluster.node_of(holder[rank + 6]));
}

BOOST_AUTO_TEST_CASE(peers_end_under_one_switch) {
  Cluster cluster({1, 1, 1, 1});
  const std::vector<int> holder = holders(cluster, [&](Communicator& job) {
    const std::string address = job.rank() < 2 ? "root.left.n" : "root.right.n";
    return new_rank(job, machine, devices, opposite(job),
                    {.network_address = address + std::to_string(job.rank())});
  });
  BOOST_TEST(holder[0] / 2 == holder[2] / 2);
}

BOOST_AUTO_TEST_CASE(peers_end_in_one_nvlink_domain) {
  using Names = std::vector<std::string>;
  // The old ranks that the pairs 0-2 and 1-3 get, without and with a grid.
  const auto pairs_up = [&](const Names& domains, const Names& addresses, int partner_of_first) {
    Cluster cluster({1, 1, 1, 1});
    for (const bool grid : {false, true}) {
      const std::vector<int> holder = holders(cluster, [&](Communicator& job) {
        MachineFacts facts = machine.topology().facts();
        facts.nvlink_domain = domains[job.rank()];
        const testing::FakeTopologySource node{Topology(facts)};
        const OrderOptions options{.network_address = addresses[job.rank()],
                                   .face_bytes = {100, 1}};
        return grid ? new_cart_rank(job, node, devices, {2, 2}, {}, options)
                    : new_rank(job, node, devices, opposite(job), options);
      });
      BOOST_TEST(holder[order::inverse(holder)[0] ^ 2] == partner_of_first);
    }
  };
  const Names leaves{"top.a.n0", "top.a.n1", "top.b.n2", "top.b.n3"};
  pairs_up({"x.1", "y.1", "y.1", "x.1"}, Names(4), 3);
  pairs_up({"x.1", "x.1", "x.2", "x.2"}, {"a.n0", "a.n1", "a.n2", "a.n3"}, 1);
  pairs_up({"x.1", "y.1", "y.1", "x.1"}, leaves, 3);
  pairs_up({"", "y.1", "y.1", ""}, Names(4), 3);
  pairs_up(Names(4, "x.1"), leaves, 1);
}

BOOST_AUTO_TEST_CASE(peers_end_in_one_numa_node_and_no_driver_is_needed) {
  Cluster cluster({4});
  const std::vector<int> holder = holders(cluster, [&](Communicator& job) {
    const testing::FakeTopologySource bound(machine.topology(), CpuSet{job.rank() * 8});
    return new_rank(job, bound, testing::FakeDeviceSource::failing("asked"), opposite(job),
                    {.use_gpus = false});
  });
  BOOST_TEST(holder[0] / 2 == holder[2] / 2);
}

BOOST_AUTO_TEST_CASE(a_ring_follows_the_links_of_the_gpus_picked_or_named) {
  const Topology frontier = machine.topology();
  const Plan planned = plan(frontier);
  Cluster cluster({8});
  for (const bool named : {false, true}) {
    const auto gpu_of = [&](int rank) {
      return planned.ranks[named ? rank * 3 % 8 : rank].gpus[0].id;
    };
    const std::vector<int> holder = holders(cluster, [&](Communicator& job) {
      const LinksOnRequest bound(frontier, planned.ranks[job.rank()].cpus);
      return new_cart_rank(job, bound, testing::FakeDeviceSource(frontier), {8}, {1},
                           {.gpu = named ? std::optional(gpu_of(job.rank())) : std::nullopt});
    });
    for (int rank = 0; rank < 8; ++rank)
      BOOST_TEST(frontier.link_mbps(gpu_of(holder[rank]), gpu_of(holder[(rank + 1) % 8])) > 0);
  }
}

BOOST_AUTO_TEST_CASE(a_grid_gets_blocks_and_spare_ranks_keep_their_numbers) {
  Cluster cluster({4, 4, 4, 4, 2});
  const std::vector<int> holder = holders(
      cluster, [&](Communicator& job) { return new_cart_rank(job, machine, devices, {4, 4}, {}); });
  for (int rank = 0; rank < 16; ++rank)
    BOOST_TEST(cluster.node_of(holder[rank]) == cluster.node_of(holder[rank & 0b1010]));
  BOOST_TEST(holder[16] == 16);
  BOOST_TEST(holder[17] == 17);
}

BOOST_AUTO_TEST_CASE(the_new_communicator_keeps_the_contract) {
  Cluster cluster({4, 4});
  cluster.run([&](Communicator& job) {
    for (const auto& made : {reorder(job, machine, devices, opposite(job)),
                             cart_create(job, machine, devices, {2, 4}, {0, 0})}) {
      const std::vector<int> nodes = all_gather(*made, cluster.node_of(job.rank()));
      BOOST_TEST(nodes[1] == nodes[5]);
      check_communicator_contract(*made, nodes);
      check_collectives_fail_together(*made);
    }
  });
}

BOOST_AUTO_TEST_CASE(one_ranks_mistake_fails_all_and_the_job_goes_on) {
  Cluster({3, 3}).run([&](Communicator& job) {
    const bool odd = job.rank() == 4;
    const auto expect_failure = [&](ErrorKind kind, std::string_view words,
                                    const std::function<void()>& call) {
      const CollectiveError error = shared_error(job, call);
      BOOST_CHECK(error.kind() == kind);
      BOOST_TEST(mentions(error.what(), words));
    };
    expect_failure(ErrorKind::input, "rank 4: the neighbour 6 is not a rank",
                   [&] { reorder(job, machine, devices, {{odd ? 6 : 0, 1}}); });
    expect_failure(ErrorKind::input, "rank 4: the bytes for the neighbour 0 are negative",
                   [&] { reorder(job, machine, devices, {{0, odd ? -1 : 1}}); });
    expect_failure(ErrorKind::input, "adds up past the limit",
                   [&] { reorder(job, machine, devices, {{0, std::int64_t{1} << 62}}); });
    expect_failure(ErrorKind::preflight, "rank 4: its grid or its options differ",
                   [&] { cart_create(job, machine, devices, {odd ? 2 : 3, odd ? 3 : 2}, {}); });
    expect_failure(ErrorKind::preflight, "rank 4: its grid or its options differ",
                   [&] { reorder(job, machine, devices, {}, {.minimize_total = odd}); });
    expect_failure(ErrorKind::input, "the grid has 8 ranks, and the communicator only 6",
                   [&] { cart_create(job, machine, devices, {2, 4}, {}); });
    expect_failure(ErrorKind::device, "rank 4: broken", [&] {
      reorder(job, machine, odd ? testing::FakeDeviceSource::failing("broken") : devices, {});
    });
    BOOST_TEST(reorder(job, machine, devices, {})->rank() == job.rank());
  });
}

BOOST_AUTO_TEST_CASE(what_a_rank_receives_does_not_grow_with_the_job) {
  const auto received = [&](int nodes) {
    Cluster cluster(std::vector(nodes, 2));
    cluster.run([&](Communicator& job) {
      new_rank(job, machine, devices, opposite(job), {.use_gpus = false});
    });
    return cluster.costs().back().bytes_received;
  };
  BOOST_TEST(received(16) == received(2));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
