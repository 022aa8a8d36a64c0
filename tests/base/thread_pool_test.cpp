#include "base/posix/thread_pool.hpp"

#include <algorithm>
#include <atomic>
#include <latch>

#include "base/fail.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(thread_pool)

BOOST_AUTO_TEST_CASE(nested_loops_run_each_index_once) {
  for (const int threads : {0, 1, 2, 7}) {
    ThreadPool pool(threads);
    const ParallelFor parallel_for = pool.parallel_for();
    std::vector<std::atomic<int>> calls(3000);
    parallel_for(30, [&](int outer) {
      parallel_for(100, [&](int inner) { ++calls[outer * 100 + inner]; });
    });
    BOOST_TEST(std::ranges::all_of(calls, [](const auto& count) { return count == 1; }));
  }
}

BOOST_AUTO_TEST_CASE(the_threads_run_at_the_same_time) {
  ThreadPool pool(3);
  std::latch all(3);
  pool.parallel_for()(3, [&](int) { all.arrive_and_wait(); });
  BOOST_TEST(all.try_wait());
}

BOOST_AUTO_TEST_CASE(an_exception_reaches_the_caller_and_the_pool_goes_on) {
  ThreadPool pool(4);
  for (const int failing : {0, 57, 99}) {
    BOOST_TEST(fails_with(ErrorKind::input, "no good", [&] {
      pool.parallel_for()(100, [&](int index) {
        if (index == failing) refuse("no good");
      });
    }));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
