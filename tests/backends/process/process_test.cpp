#include <unistd.h>

#include <future>
#include <rankfit/live_topology.hpp>
#include <thread>

#include "backends/process/affinity.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/kernel_mask.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {

BOOST_AUTO_TEST_SUITE(process)

BOOST_AUTO_TEST_CASE(masks_go_past_1024_cpus) {
  const std::vector<int> cpus{0, 63, 64, 1023, 1024, 65'535};
  KernelMask mask(cpus);
  BOOST_TEST(mask.members() == cpus);
  BOOST_TEST(mask.bytes() == 8192);
}

BOOST_AUTO_TEST_CASE(a_narrow_mask_is_not_taken_for_the_cpuset) {
  const CpuSet before = *thread_affinity(0);
  set_thread_affinity(0, {before.first()});
  const ProcessFacts facts = live_topology()->process();
  BOOST_TEST(*thread_affinity(0) == CpuSet{before.first()});
  set_thread_affinity(0, before);
  BOOST_TEST(facts.cpus == CpuSet{before.first()});
  BOOST_TEST(facts.allowed.includes(before));
  BOOST_TEST(facts.allowed == live_topology()->topology().allowed_cpus());
}

BOOST_AUTO_TEST_CASE(a_rank_holds_the_cpus_of_all_its_threads) {
  const CpuSet before = *thread_affinity(0);
  std::promise<void> observed;
  set_thread_affinity(0, {before.last()});
  std::thread worker([&] { observed.get_future().wait(); });
  set_thread_affinity(0, {before.first()});
  const CpuSet held = live_topology()->process().cpus;
  observed.set_value();
  worker.join();
  set_thread_affinity(0, before);
  BOOST_TEST(held == (CpuSet{before.first(), before.last()}));
}

BOOST_AUTO_TEST_CASE(a_described_machine_leaves_the_process_real) {
  const ProcessFacts real = live_topology()->process();
  ::setenv("RANKFIT_TOPOLOGY", "preset:frontier", 1);
  BOOST_TEST(live_topology()->topology().gpus().size() == 8);
  BOOST_TEST(live_topology()->process().cpus == real.cpus);
  BOOST_TEST(live_topology()->process().host == host_name());
  ::setenv("RANKFIT_TOPOLOGY", "/no/such/file.xml", 1);
  BOOST_TEST(fails_with(ErrorKind::input, "RANKFIT_TOPOLOGY: ", [] {
    static_cast<void>(live_topology()->topology());
  }));
  ::unsetenv("RANKFIT_TOPOLOGY");
}

BOOST_AUTO_TEST_CASE(the_ancestry_starts_at_the_parent) {
  const std::vector<Ancestor> ancestry = process_ancestry();
  BOOST_REQUIRE(!ancestry.empty());
  BOOST_TEST(ancestry.front().pid == ::getppid());
  BOOST_TEST(std::stoull(ancestry.front().start_time) >= std::stoull(ancestry.back().start_time));
  BOOST_TEST(ancestry.front().environment.has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
