#include <rankfit/collectives.hpp>
#include <rankfit/testing/cluster.hpp>

#include "tests/support/support.hpp"
#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

using testing::Cluster;

/// Three nodes that take the ranks round robin, so that neighbours are on different ones.
void on_every_size(const std::function<void(Communicator&, const std::vector<int>&)>& check) {
  for (const int size : {1, 2, 3, 5, 8, 257}) {
    std::vector<int> nodes(size);
    for (int rank = 0; rank < size; ++rank) nodes[rank] = rank % 3;
    auto cluster = Cluster::from_node_map(nodes, {.seed = static_cast<unsigned>(size)});
    BOOST_TEST_CHECKPOINT(size << " ranks");
    cluster.run([&](Communicator& job) { check(job, nodes); });
    BOOST_TEST(cluster.costs().back().rounds > 0U);
  }
}

void barrier(Communicator& ranks) { ranks.all_reduce_min({}); }

std::vector<int> order_of_turns(std::uint64_t seed) {
  std::vector<int> order;
  Cluster({4, 4}, {.seed = seed}).run([&](Communicator& job) {
    order.push_back(job.rank());
    barrier(job);
    order.push_back(job.rank());
  });
  return order;
}

[[gnu::noinline]] int use_stack(int kibibytes) {
  std::array<volatile char, 1024> frame{1};
  return kibibytes == 0 ? 0 : use_stack(kibibytes - 1) + frame[0];
}

/// Implements only what a Communicator must, and notes where the bytes that it moves lie.
class Spy : public Communicator {
 public:
  explicit Spy(Communicator& inner) : inner_(inner) {}
  [[nodiscard]] int rank() const override { return inner_.rank(); }
  [[nodiscard]] int size() const override { return inner_.size(); }
  std::unique_ptr<Communicator> split_by_node() override { return inner_.split_by_node(); }
  void all_reduce_min(std::span<std::uint64_t> words) override { inner_.all_reduce_min(words); }
  void broadcast(Bytes bytes, int root) override {
    seen.push_back(bytes.data());
    inner_.broadcast(bytes, root);
  }
  void scatter(std::span<const ConstBytes> parts, Bytes own, int root) override {
    for (const ConstBytes part : parts) seen.push_back(part.data());
    seen.push_back(own.data());
    inner_.scatter(parts, own, root);
  }
  void gather(ConstBytes own, std::span<const Bytes> parts, int root) override {
    for (const Bytes part : parts) seen.push_back(part.data());
    seen.push_back(own.data());
    inner_.gather(own, parts, root);
  }
  [[nodiscard]] bool saw(const void* data) const { return std::ranges::count(seen, data) > 0; }

  std::vector<const void*> seen;

 private:
  Communicator& inner_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(contract)

BOOST_AUTO_TEST_CASE(bytes) { on_every_size(check_communicator_contract); }

BOOST_AUTO_TEST_CASE(values) {
  on_every_size([](Communicator& job, const auto&) { check_collectives_deliver(job); });
}

BOOST_AUTO_TEST_CASE(failures) {
  on_every_size([](Communicator& job, const auto&) { check_collectives_fail_together(job); });
}

BOOST_AUTO_TEST_CASE(ranks_that_share_stacks_pass_too) {
  std::vector<int> nodes(300);
  for (int rank = 0; int& node : nodes) node = rank++ % 3;
  auto cluster = Cluster::from_node_map(nodes, {.share_stacks = true});
  BOOST_CHECK_NO_THROW(cluster.run([&](Communicator& job) {
    check_communicator_contract(job, nodes);
    check_collectives_deliver(job);
    check_collectives_fail_together(job);
  }));
}

BOOST_AUTO_TEST_CASE(the_default_operations_pass_too) {
  Cluster({3}).run([](Communicator& job) {
    Spy plain(job);
    BOOST_CHECK_NO_THROW(check_communicator_contract(plain));
  });
}

BOOST_AUTO_TEST_CASE(plain_data_travels_from_and_into_the_values_themselves) {
  Cluster({2}).run([](Communicator& job) {
    using Numbers = std::vector<double>;
    const bool is_root = job.rank() == 0;
    Spy spy(job);
    const auto travelled_in_place = [&](const Numbers& numbers) {
      BOOST_TEST(spy.saw(numbers.data()));
      spy.seen.clear();
    };
    Numbers numbers = broadcast(spy, is_root ? std::optional(Numbers(1000)) : std::nullopt);
    travelled_in_place(numbers);
    const void* const sent = numbers.data();
    auto shards = gather(spy, std::move(numbers));
    const void* const gathered = is_root ? shards->back().data() : sent;
    BOOST_TEST(spy.saw(gathered));
    spy.seen.clear();
    numbers = scatter(spy, std::move(shards));
    BOOST_TEST(spy.saw(is_root ? gathered : numbers.data()));
    spy.seen.clear();
    travelled_in_place(all_gather(spy, std::move(numbers)).back());
  });
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(cluster)

BOOST_AUTO_TEST_CASE(the_seed_fixes_the_order) {
  BOOST_TEST(order_of_turns(1) == order_of_turns(1));
  BOOST_TEST(order_of_turns(1) != order_of_turns(2));
}

BOOST_AUTO_TEST_CASE(a_deadlock_names_who_waits_in_what_and_unwinds) {
  const auto token = std::make_shared<int>();
  const auto program = [&](Communicator& job) {
    const auto held = std::make_unique<std::shared_ptr<int>>(token);
    const auto node = job.split_by_node();
    std::array<std::byte, 4> bytes{};
    if (job.rank() == 5) throw std::runtime_error("gave up");
    if (job.rank() == 3) node->broadcast(bytes, 1);
    if (job.rank() < 3) agree(job, [&] { barrier(job); });
  };
  BOOST_TEST(fails_with(ErrorKind::transport,
                        "deadlock\n"
                        "  rank 4: left\n"
                        "  rank 5: left by throwing: gave up\n"
                        "  ranks 0-2: waiting in all_reduce_min of 0 words on the job\n"
                        "  rank 3: waiting in broadcast of 4 bytes with root 1 on the node",
                        [&] { Cluster({3, 3}).run(program); }));
  BOOST_TEST(token.use_count() == 1);
}

BOOST_AUTO_TEST_CASE(a_deadlock_unwinds_ranks_that_share_stacks) {
  const auto token = std::make_shared<int>();
  const auto program = [&](Communicator& job) {
    const auto held = std::make_unique<std::shared_ptr<int>>(token);
    if (job.rank() != 700) barrier(job);
  };
  BOOST_TEST(fails_with(ErrorKind::transport, "rank 700: left",
                        [&] { Cluster({1000}, {.share_stacks = true}).run(program); }));
  BOOST_TEST(token.use_count() == 1);
}

BOOST_AUTO_TEST_CASE(lengths_that_differ_never_meet) {
  const auto program = [](Communicator& job) {
    std::vector<std::byte> bytes(job.rank() + 1);
    job.broadcast(bytes, 0);
  };
  BOOST_CHECK_THROW(Cluster({2}).run(program), testing::Deadlock);
}

BOOST_AUTO_TEST_CASE(the_lowest_escaped_exception_is_rethrown) {
  BOOST_TEST(fails_with(ErrorKind::device, "from 2", [] {
    Cluster({6}).run([](Communicator& job) {
      if (job.rank() >= 2) throw Error(ErrorKind::device, "from " + std::to_string(job.rank()));
    });
  }));
}

BOOST_AUTO_TEST_CASE(each_rank_keeps_its_own_exception_state) {
  struct Unwinding {
    Communicator& job;
    ~Unwinding() {
      barrier(job);
      BOOST_TEST(std::uncaught_exceptions() == job.rank() % 2);
    }
  };
  Cluster({8}).run([](Communicator& job) {
    try {
      try {
        const Unwinding guard{job};
        if (job.rank() % 2 == 1) throw std::runtime_error("first");
      } catch (const std::runtime_error&) {
        throw job.rank();
      }
      throw job.rank();
    } catch (int) {
      all_gather(job, 1);
      BOOST_CHECK_EXCEPTION(throw, int, [&](int thrown) { return thrown == job.rank(); });
    }
  });
  BOOST_TEST(!std::current_exception());
}

BOOST_AUTO_TEST_CASE(rounds_and_bytes_are_counted) {
  Cluster cluster({2, 1});
  cluster.run([](Communicator& job) {
    std::array<std::byte, 10> bytes{};
    job.broadcast(bytes, 2);
    job.split_by_node()->broadcast(bytes, 0);
  });
  const std::vector<testing::Cost> expected{{3, 10, 10}, {3, 0, 20}, {3, 20, 0}};
  BOOST_CHECK(cluster.costs() == expected);
}

BOOST_AUTO_TEST_CASE(more_ranks_than_the_kernel_has_mappings) {
  std::vector<testing::Progress> reports;
  Cluster cluster(std::vector<int>(9408, 8),
                  {.progress = [&](const testing::Progress& now) { reports.push_back(now); }});
  cluster.run(barrier);
  BOOST_TEST(reports.front().finished == 0);
  BOOST_TEST(reports.back().finished == 75'264);
  BOOST_TEST(reports.back().calls == 75'264U);
}

BOOST_AUTO_TEST_CASE(a_stack_overflow_is_reported) {
  const auto program = [](Communicator& job) { use_stack(job.rank() == 1999 ? 80 : 0); };
  BOOST_TEST(fails_with(ErrorKind::system, "rank 1999 overflowed its stack",
                        [&] { Cluster({2000}, {.stack_bytes = 64 << 10}).run(program); }));
}

BOOST_AUTO_TEST_CASE(impossible_clusters_are_refused) {
  BOOST_TEST(fails_with(ErrorKind::input, "at least one rank", [] { Cluster::from_node_map({}); }));
  BOOST_TEST(fails_with(ErrorKind::input, "node 1", [] { Cluster({1, -1}); }));
  BOOST_TEST(fails_with(ErrorKind::input, "4194304", [] { Cluster({2'000'000'000}); }));
  BOOST_TEST(
      fails_with(ErrorKind::input, "rank 2", [] { Cluster({2}, {.faults = {{.rank = 2}}}); }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
