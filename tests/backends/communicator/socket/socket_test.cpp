#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <future>
#include <rankfit/collectives.hpp>
#include <thread>

#include "backends/communicator/socket/address.hpp"
#include "backends/communicator/socket/rendezvous.hpp"
#include "backends/communicator/socket/report_once.hpp"
#include "tests/support/support.hpp"
#include "tests/transport/contract.hpp"

namespace rankfit::tests {
namespace {

using namespace std::chrono_literals;
using Work = std::function<void(Communicator&)>;
using Endings = std::vector<std::string>;

std::string new_job() {
  return fmt::format("{} {} {}", ::getpid(),
                     boost::unit_test::framework::current_test_case().full_name(),
                     std::chrono::steady_clock::now().time_since_epoch().count());
}

/// The sockets that have the job's name: the listener, and one for each rank that it has let in.
int sockets_of(const std::string& job) {
  const std::string name = local::Address(job).name();
  std::ifstream table("/proc/net/unix");
  int count = 0;
  for (std::string line; std::getline(table, line);) count += line.ends_with(name) ? 1 : 0;
  return count;
}

void await_sockets(const std::string& job, int count) {
  for (int tries = 0; sockets_of(job) < count && tries < 10'000; ++tries) {
    std::this_thread::sleep_for(1ms);
  }
}

/// A rank in a thread. It ends with "ok" or its error.
std::future<std::string> start_rank(const Rendezvous& rendezvous, const Work& work = {}) {
  return std::async(std::launch::async, [=]() -> std::string {
    try {
      const auto ranks = socket_communicator(rendezvous);
      if (work) work(*ranks);
      return "ok";
    } catch (const std::exception& error) {
      return error.what();
    }
  });
}

/// Starts these ranks; the first is the hub.
Endings run_ranks(const std::vector<int>& ranks, Rendezvous rendezvous, const Work& work = {}) {
  std::vector<std::future<std::string>> running;
  for (const int rank : ranks) {
    if (running.size() == 1) await_sockets(rendezvous.job, 1);
    rendezvous.rank = rank;
    running.push_back(start_rank(rendezvous, work));
  }
  Endings endings;
  endings.reserve(running.size());
  for (auto& rank : running) endings.push_back(rank.get());
  return endings;
}

/// A process that is killed at the end of the scope, if not before.
class Child {
 public:
  explicit Child(const std::function<void()>& work) : pid_(::fork()) {
    if (pid_ != 0) return;
    try {
      work();
      ::pause();
    } catch (const std::exception&) {
      ::_exit(1);
    }
    ::_exit(0);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
  }

 private:
  pid_t pid_;
};

void switch_to_nobody() {
  if (::setuid(65'534) != 0) ::_exit(1);
}

}  // namespace

#define CHECK_ALL_END(endings, count, text) \
  BOOST_TEST((endings) == Endings(count, text), boost::test_tools::per_element())

BOOST_AUTO_TEST_SUITE(contract)

BOOST_AUTO_TEST_CASE(holds_whichever_rank_is_the_hub) {
  const std::vector<std::vector<int>> arrivals{
      {0}, {0, 1}, {1, 0}, {1, 2, 0}, {0, 3, 2, 1}, {4, 0, 1, 2, 3}, {2, 7, 0, 1, 3, 4, 5, 6}};
  for (const std::vector<int>& order : arrivals) {
    const Rendezvous job{.job = new_job(), .size = static_cast<int>(order.size())};
    const Endings endings = run_ranks(order, job, [](Communicator& ranks) {
      check_communicator_contract(ranks);
      check_collectives_deliver(ranks);
      check_collectives_fail_together(ranks);
    });
    CHECK_ALL_END(endings, order.size(), "ok");
    BOOST_TEST(sockets_of(job.job) == 0);
  }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(rendezvous)

BOOST_AUTO_TEST_CASE(the_ranks_that_did_not_come_are_named_even_rank_0) {
  CHECK_ALL_END(run_ranks({3, 1}, {new_job(), 0, 6, 1s}), 2,
                "local ranks 0,2,4-5 of 6 did not arrive within 1 s");
}

BOOST_AUTO_TEST_CASE(a_rank_that_comes_twice_fails_all_at_once_and_latecomers_too) {
  for (const std::vector<int>& order : {std::vector{0, 1, 1}, {1, 1, 0}}) {
    CHECK_ALL_END(run_ranks(order, {new_job(), 0, 3, 1h}), 3,
                  "two processes of one job both say that they are local rank 1");
  }
}

BOOST_AUTO_TEST_CASE(ranks_that_disagree_on_their_number_fail_at_once) {
  const std::string job = new_job();
  auto first = start_rank({job, 0, 2, 1h});
  await_sockets(job, 1);
  const std::string ending = start_rank({job, 2, 3, 1h}).get();
  BOOST_TEST(ending == "local rank 0 expects 2 ranks on this node, but local rank 2 expects 3");
  BOOST_TEST(first.get() == ending);
  BOOST_TEST(mentions(start_rank({job, 2, 2}).get(), "no local rank 2 among 2"));
}

BOOST_AUTO_TEST_CASE(a_hub_that_is_killed_is_noticed_and_leaves_nothing) {
  const std::string job = new_job();
  std::optional<Child> hub(std::in_place, [&] { socket_communicator({job, 1, 3, 1h}); });
  await_sockets(job, 1);
  auto peer = start_rank({job, 0, 3, 1h});
  await_sockets(job, 2);
  hub.reset();
  BOOST_TEST(mentions(peer.get(), "left before the ranks were placed"));
  BOOST_TEST(sockets_of(job) == 0);
}

BOOST_AUTO_TEST_CASE(a_rank_that_leaves_or_stalls_in_a_collective_is_named_to_the_others) {
  const Endings left = run_ranks({0, 1, 2}, {new_job(), 0, 3, 1h}, [](Communicator& ranks) {
    if (ranks.rank() != 2) agree(ranks, [] {});
  });
  BOOST_TEST(mentions(left[0], "local rank 2 left before the ranks were placed"));
  BOOST_TEST(left[1] == left[0]);

  const Endings stalled = run_ranks({0, 1, 2}, {new_job(), 0, 3, 1s}, [](Communicator& ranks) {
    std::byte never{};
    if (ranks.rank() == 2) ranks.broadcast({&never, 1}, 0);
    agree(ranks, [] {});
  });
  BOOST_TEST(mentions(stalled[0], "local rank 2 did not answer within 1 s"));
  BOOST_TEST(stalled[1] == stalled[0]);
}

BOOST_AUTO_TEST_CASE(the_same_ranks_can_join_again_and_again) {
  const std::string job = new_job();
  std::vector<std::future<int>> ranks(4);
  for (int rank = 0; rank < 4; ++rank) {
    ranks[rank] = std::async(std::launch::async, [=] {
      int sum = 0;
      for (int round = 0; round < 100; ++round) {
        sum += all_gather(*socket_communicator({job, rank, 4}), round).back();
      }
      return sum;
    });
  }
  for (auto& rank : ranks) BOOST_TEST(rank.get() == 4950);
}

BOOST_AUTO_TEST_CASE(the_wait_can_be_interrupted_on_any_rank) {
  for (const int victim : {0, 1}) {
    const std::string job = new_job();
    std::atomic<bool> stop = false;
    const auto wait_as = [&](int rank) {
      return start_rank({job, rank, 3, 1h, [&, rank] { return stop && rank == victim; }});
    };
    auto hub = wait_as(0);
    await_sockets(job, 1);
    auto peer = wait_as(1);
    await_sockets(job, 2);
    stop = true;
    BOOST_TEST(peer.get() == fmt::format("local rank {} was interrupted", victim));
    BOOST_TEST(mentions(hub.get(), victim == 0 ? "was interrupted" : "local rank 1 left"));
  }
}

BOOST_AUTO_TEST_CASE(one_caller_reports_and_the_others_return_after_it) {
  const std::string subject = new_job();
  std::atomic<int> reports = 0;
  std::vector<std::future<int>> callers(6);
  for (auto& caller : callers) {
    caller = std::async(std::launch::async, [&] {
      report_once(subject, 6, [&] {
        std::this_thread::sleep_for(50ms);
        ++reports;
      });
      return reports.load();
    });
  }
  for (auto& caller : callers) BOOST_TEST(caller.get() == 1);
}

BOOST_AUTO_TEST_CASE(no_descriptor_would_survive_an_exec) {
  const auto inheritable = [] {
    int count = 0;
    for (int descriptor = 0; descriptor < 256; ++descriptor) {
      count += ::fcntl(descriptor, F_GETFD) == 0 ? 1 : 0;
    }
    return count;
  };
  const int before = inheritable();
  const Endings endings = run_ranks({0, 1, 2}, {new_job(), 0, 3}, [&](Communicator& ranks) {
    agree(ranks, [&] { expect(inheritable() == before, "all are close-on-exec"); });
  });
  CHECK_ALL_END(endings, 3, "ok");
}

BOOST_AUTO_TEST_SUITE_END()

struct AsRoot {
  AsRoot() {
    if (::geteuid() != 0) std::exit(77);
  }
};

BOOST_FIXTURE_TEST_SUITE(other_users, AsRoot)

BOOST_AUTO_TEST_CASE(are_not_let_in) {
  const Rendezvous peer{new_job(), 1, 2, 1s};
  const local::Address address(peer.job);
  const Child stranger([&] {
    switch_to_nobody();
    boost::asio::io_context context;
    local::Socket socket(context, local::Protocol(), local::new_socket());
    while (!address.connect(socket.native_handle())) std::this_thread::sleep_for(1ms);
    local::send_hello(socket, peer);
    ::pause();
  });
  BOOST_TEST(start_rank({peer.job, 0, 2, 1s}).get() ==
             "local rank 1 of 2 did not arrive within 1 s");
}

BOOST_AUTO_TEST_CASE(have_their_socket_passed_over_whether_or_not_it_listens) {
  for (const bool listens : {true, false}) {
    const std::string job = new_job();
    const local::Address address(job);
    const Child stranger([&] {
      switch_to_nobody();
      const int socket = local::new_socket();
      if (address.bind(socket) && listens) ::listen(socket, 1);
    });
    await_sockets(job, 1);
    CHECK_ALL_END(run_ranks({0, 1, 2, 3}, {job, 0, 4, 2s}), 4, "ok");
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
