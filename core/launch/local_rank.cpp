#include "core/launch/local_rank.hpp"

#include "base/fail.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

LocalRank without_launcher(const LauncherOverrides& overrides, int parent_pid) {
  const int size = overrides.local_size.value_or(1);
  if ((overrides.local_rank && !overrides.local_size) || (size > 1 && !overrides.local_rank)) {
    refuse("no launcher was found, so {} and {} are both needed",
           spell(overrides.style, "local-rank"), spell(overrides.style, "local-size"));
  }
  return {fmt::format("parent={};", parent_pid), overrides.local_rank.value_or(0), size};
}

LocalRank under_launcher(const Launcher& launcher, const LauncherOverrides& overrides) {
  const auto size = overrides.local_size ? overrides.local_size : launcher.local_size;
  const auto rank = overrides.local_rank ? overrides.local_rank : launcher.local_rank;
  const std::string hint = launcher.hint.empty() ? "" : "; " + launcher.hint;
  if (!rank) {
    refuse("cannot tell which rank of this node this is under {}: {}; give {}{}{}",
           to_string(launcher.kind), launcher.why_no_local_rank,
           spell(overrides.style, "local-rank"),
           size ? "" : " and " + spell(overrides.style, "local-size"), hint);
  }
  if (!size) {
    refuse("cannot tell how many ranks this node has under {}: {}; give {}{}",
           to_string(launcher.kind), launcher.why_no_local_size,
           spell(overrides.style, "local-size"), hint);
  }
  return {launcher.job, *rank, *size};
}

}  // namespace

LocalRank resolve_local_rank(const Launcher& launcher, const LauncherOverrides& overrides,
                             int parent_pid) {
  LocalRank local = launcher.kind == LauncherKind::none ? without_launcher(overrides, parent_pid)
                                                        : under_launcher(launcher, overrides);
  if (!overrides.job.empty()) local.job = "named=" + overrides.job;
  if (local.job.empty() && local.size > 1) {
    refuse(
        "cannot tell this job from others: {} gives no job id, and its process is not visible, as "
        "happens inside a container; give {}",
        to_string(launcher.kind), spell(overrides.style, "job-id"));
  }
  return local;
}

}  // namespace rankfit
