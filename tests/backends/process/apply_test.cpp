#include <future>
#include <rankfit/testing/binder.hpp>
#include <thread>

#include "backends/process/affinity.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

using testing::FakeBinder;
using testing::FakeProcess;

FakeProcess three_threads() {
  const CpuSet permitted = CpuSet::parse("0-7");
  return {permitted, {0, 1}, {{10, permitted}, {11, {0}}, {12, {7}}}};
}

const Placement on_node_1{.rank = 5, .cpus = {4, 5}, .numa = {1}};

std::string codes_of(const Applied& applied) {
  std::string codes;
  for (const Finding& finding : applied.findings) codes += finding.code;
  return codes;
}

/// What apply() relies on. `binder` is left as it was.
void check_binder_contract(Binder& binder) {
  constexpr int no_such_thread = 1 << 23;
  constexpr int no_such_cpu = 65'535;
  const int thread = binder.threads().front();
  const CpuSet before = *binder.affinity(thread);
  binder.set_affinity(thread, {before.last(), no_such_cpu});
  BOOST_TEST(*binder.affinity(thread) == CpuSet{before.last()});
  BOOST_TEST(fails_with(ErrorKind::system, "CPUs 65535",
                        [&] { binder.set_affinity(thread, {no_such_cpu}); }));
  binder.set_affinity(thread, before);
  BOOST_TEST(*binder.affinity(thread) == before);

  binder.set_affinity(no_such_thread, before);
  BOOST_TEST(!binder.affinity(no_such_thread));
  BOOST_TEST(fails_with(ErrorKind::system, "set_mempolicy",
                        [&] { binder.set_memory({MemoryPolicy::local, {1000}}); }));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(applying)

BOOST_AUTO_TEST_CASE(binds_every_thread_and_sets_the_policy) {
  FakeBinder binder(three_threads());
  const Applied applied = apply(binder, on_node_1, {.memory = MemoryPolicy::local});
  for (const int thread : {10, 11, 12}) BOOST_TEST(*binder.affinity(thread) == on_node_1.cpus);
  BOOST_TEST((binder.memory() == MemoryBinding{MemoryPolicy::local, {1}}));
  BOOST_TEST((applied.cpu_step == StepOutcome::done && applied.memory_step == StepOutcome::done));
  BOOST_TEST(applied.threads == 3);
  BOOST_TEST(codes_of(applied).empty());
}

BOOST_AUTO_TEST_CASE(policies_cover_all_memory_beside_the_cpus_and_hbm_only_on_request) {
  FakeBinder binder(three_threads());
  binder.process().permitted_nodes = {0, 1, 2, 3};
  const Placement rank{.cpus = {4}, .numa = {1}, .memory_nodes = {1, 2}, .hbm_nodes = {3}};
  BOOST_TEST(apply(binder, rank, {.memory = MemoryPolicy::local}).memory.nodes ==
             rank.memory_nodes);
  BOOST_TEST(codes_of(apply(binder, rank, {.memory = MemoryPolicy::hbm})).empty());
  BOOST_TEST((binder.memory() == MemoryBinding{MemoryPolicy::preferred, {3}}));
  const Applied without = apply(binder, on_node_1, {.memory = MemoryPolicy::hbm});
  BOOST_TEST(mentions(without.findings.at(0).message, "no high-bandwidth memory"));
}

BOOST_AUTO_TEST_CASE(tells_the_cores_and_warns_if_openmp_has_more_threads_than_cpus) {
  FakeBinder binder(three_threads());
  const Placement one_core{.cpus = {4, 5}, .cores = 1};
  binder.process().openmp_threads = 2;
  BOOST_TEST(apply(binder, one_core).cores == 1);
  BOOST_TEST(codes_of(apply(binder, one_core)).empty());
  binder.process().openmp_threads = 8;
  BOOST_TEST(mentions(apply(binder, one_core).findings.at(0).message,
                      "8 threads on 2 CPUs; call omp_set_num_threads(1)"));
}

BOOST_AUTO_TEST_CASE(does_only_what_it_is_asked) {
  FakeBinder binder(three_threads());
  binder.process().memory = {MemoryPolicy::interleave, {0, 1}};
  const Applied applied = apply(binder, on_node_1, {.bind_cpus = false});
  BOOST_TEST(*binder.affinity(11) == CpuSet{0});
  BOOST_TEST((binder.memory().policy == MemoryPolicy::interleave));
  BOOST_TEST((applied.cpu_step == StepOutcome::skipped));
  BOOST_TEST((applied.memory_step == StepOutcome::skipped));
}

BOOST_AUTO_TEST_CASE(follows_threads_that_start_and_end_meanwhile) {
  struct Busy : FakeBinder {
    using FakeBinder::FakeBinder;
    void set_affinity(int thread, const CpuSet& cpus) override {
      if (thread == 10) process().threads = {{10, {0}}, {11, {0}}, {13, {0}}};
      FakeBinder::set_affinity(thread, cpus);
    }
  } binder(three_threads());
  BOOST_TEST(apply(binder, on_node_1).threads == 3);
  BOOST_TEST(*binder.affinity(13) == on_node_1.cpus);
}

BOOST_AUTO_TEST_CASE(a_refused_memory_policy_is_a_finding_and_the_cpus_stay_bound) {
  FakeBinder binder(three_threads());
  binder.process().refuses_memory_policy = true;
  const Applied applied = apply(binder, on_node_1, {.memory = MemoryPolicy::preferred});
  BOOST_TEST((applied.cpu_step == StepOutcome::done));
  BOOST_TEST((applied.memory_step == StepOutcome::refused));
  BOOST_TEST((applied.memory == MemoryBinding{}));
  BOOST_REQUIRE(codes_of(applied) == "memory-refused");
  BOOST_TEST(mentions(applied.findings[0].message, "not permitted"));
  BOOST_TEST(applied.findings[0].ranks == std::vector{5});
}

BOOST_AUTO_TEST_CASE(a_policy_that_does_not_read_back_is_not_done) {
  struct Deaf : FakeBinder {
    using FakeBinder::FakeBinder;
    void set_memory(const MemoryBinding& /*binding*/) override {}
  } binder(three_threads());
  BOOST_TEST(codes_of(apply(binder, on_node_1, {.memory = MemoryPolicy::local})) ==
             "memory-refused");
}

BOOST_AUTO_TEST_CASE(says_what_the_system_left_out) {
  FakeBinder binder(three_threads());
  const Applied applied =
      apply(binder, {.cpus = {7, 8}, .numa = {1, 2}}, {.memory = MemoryPolicy::interleave});
  BOOST_TEST((applied.cpu_step == StepOutcome::partly && applied.memory_step == applied.cpu_step));
  BOOST_TEST(applied.cpus == CpuSet{7});
  BOOST_TEST(applied.memory.nodes == std::vector{1});
  BOOST_TEST(codes_of(applied) == "cpus-trimmedmemory-trimmed");
}

BOOST_AUTO_TEST_CASE(cpus_refused_outright_are_an_error) {
  FakeBinder binder(three_threads());
  BOOST_TEST(fails_with(ErrorKind::system, "CPUs 9", [&] { apply(binder, {.cpus = {9}}); }));
  BOOST_TEST(fails_with(ErrorKind::input, "no CPUs", [&] { apply(binder, {}); }));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(binder)

BOOST_AUTO_TEST_CASE(the_fake_keeps_the_contract) {
  FakeBinder fake(three_threads());
  check_binder_contract(fake);
}

BOOST_AUTO_TEST_CASE(linux_keeps_the_contract) { check_binder_contract(*linux_binder()); }

BOOST_AUTO_TEST_CASE(a_real_thread_that_was_already_running_is_bound) {
  const CpuSet before = *thread_affinity(0);
  std::promise<void> bound;
  auto mask = std::async(std::launch::async, [&] {
    bound.get_future().wait();
    return *thread_affinity(0);
  });
  const Applied applied = apply({.cpus = {before.last()}});
  bound.set_value();
  BOOST_TEST(mask.get() == CpuSet{before.last()});
  BOOST_TEST(applied.threads >= 2);
  apply({.cpus = before});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
