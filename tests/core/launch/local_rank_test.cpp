#include "core/launch/local_rank.hpp"
#include "core/launch/launcher_advice.hpp"
#include "tests/core/launch/outcomes.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

const Launcher no_launcher{LauncherKind::none, 0, 1, 0, 1};

auto is_refused(const Launcher& launcher, const LauncherOverrides& overrides,
                std::string_view words) {
  return fails_with(ErrorKind::input, words, [&] { resolve_local_rank(launcher, overrides, 1); });
}

std::string advice_for(int ranks, LauncherKind launcher, const Environment& inherited = {}) {
  NodeOutcome node;
  for (int rank = 0; rank < ranks; ++rank) add_rank(node);
  return narrow_binding(node, inherited, launcher).value_or(Finding()).message;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(local_ranks)

BOOST_AUTO_TEST_CASE(each_override_replaces_only_its_own_part) {
  const Launcher slurm{.kind = LauncherKind::slurm, .local_rank = 1, .local_size = 4, .job = "9"};
  const LocalRank resized = resolve_local_rank(slurm, {.local_size = 2}, 1);
  BOOST_TEST((resized.job == "9" && resized.rank == 1 && resized.size == 2));
  const LocalRank renamed = resolve_local_rank(slurm, {.local_rank = 3, .job = "9"}, 1);
  BOOST_TEST((renamed.job != "9" && renamed.rank == 3 && renamed.size == 4));
}

BOOST_AUTO_TEST_CASE(without_a_launcher_the_job_is_the_parents_children) {
  BOOST_TEST(resolve_local_rank(no_launcher, {}, 1).size == 1);
  BOOST_TEST(resolve_local_rank(no_launcher, {0, 2}, 7).job ==
             resolve_local_rank(no_launcher, {1, 2}, 7).job);
  BOOST_TEST(resolve_local_rank(no_launcher, {0, 2}, 7).job !=
             resolve_local_rank(no_launcher, {1, 2}, 8).job);
}

BOOST_AUTO_TEST_CASE(nothing_is_guessed) {
  BOOST_TEST(is_refused(no_launcher, {.local_size = 2}, "both needed"));
  BOOST_TEST(is_refused(no_launcher, {.local_rank = 0}, "both needed"));
  BOOST_TEST(is_refused({LauncherKind::unknown}, {}, "--local-rank and --local-size"));
  BOOST_TEST(
      is_refused({LauncherKind::flux, 0}, {.style = OptionStyle::fields}, "give local_size"));
  BOOST_TEST(is_refused({LauncherKind::flux, 0}, {}, "give --local-size"));
  BOOST_TEST(is_refused({LauncherKind::hydra, 0, 2}, {}, "give --job-id"));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE(advice)

BOOST_AUTO_TEST_CASE(names_the_flag_when_most_of_the_node_is_unused) {
  BOOST_TEST(mentions(advice_for(2, LauncherKind::open_mpi), "4 of 64 CPUs"));
  BOOST_TEST(mentions(advice_for(15, LauncherKind::open_mpi), "add --bind-to none"));
  BOOST_TEST(advice_for(16, LauncherKind::open_mpi).empty());
  BOOST_TEST(mentions(advice_for(4, LauncherKind::slurm, {{"SLURM_JOB_CPUS_PER_NODE", "56(x2)"}}),
                      "--cpus-per-task=14"));
  BOOST_TEST(!advice_for(4, LauncherKind::slurm, {{"SLURM_CPUS_PER_TASK", "16"}}).empty());
}

BOOST_AUTO_TEST_CASE(is_silent_where_the_user_chose_or_the_job_has_no_more) {
  const Environment bind_to_core{{"OMPI_MCA_hwloc_base_binding_policy", "core"}};
  BOOST_TEST(advice_for(2, LauncherKind::open_mpi, bind_to_core).empty());
  BOOST_TEST(advice_for(2, LauncherKind::slurm, {{"SLURM_CPUS_PER_TASK", "2"}}).empty());
  BOOST_TEST(advice_for(2, LauncherKind::slurm, {{"SLURM_JOB_CPUS_PER_NODE", "4"}}).empty());
  BOOST_TEST(advice_for(1, LauncherKind::none).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
