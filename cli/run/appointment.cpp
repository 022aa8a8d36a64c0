#include "cli/run/appointment.hpp"

#include "base/fail.hpp"

namespace rankfit::cli {
namespace {

Appointment without_launcher(const LauncherOverrides& overrides, int parent_pid) {
  const int size = overrides.local_size.value_or(1);
  if ((overrides.local_rank && !overrides.local_size) || (size > 1 && !overrides.local_rank)) {
    refuse("no launcher was found, so --local-rank and --local-size are both needed");
  }
  return {fmt::format("parent={};", parent_pid), overrides.local_rank.value_or(0), size};
}

Appointment under(const Launcher& launcher, const LauncherOverrides& overrides) {
  const auto size = overrides.local_size ? overrides.local_size : launcher.local_size;
  const auto rank = overrides.local_rank ? overrides.local_rank : launcher.local_rank;
  if (!rank) {
    refuse("cannot tell which rank of this node this is under {}: {}; give --local-rank{}",
           to_string(launcher.kind), launcher.rank_doubt, size ? "" : " and --local-size");
  }
  if (!size) {
    refuse("cannot tell how many ranks this node has under {}: {}; give --local-size",
           to_string(launcher.kind), launcher.size_doubt);
  }
  return {launcher.job, *rank, *size};
}

}  // namespace

Appointment make_appointment(const Launcher& launcher, const LauncherOverrides& overrides,
                             int parent_pid) {
  Appointment appointment = launcher.kind == LauncherKind::none
                                ? without_launcher(overrides, parent_pid)
                                : under(launcher, overrides);
  if (!overrides.job.empty()) appointment.job = "named=" + overrides.job;
  if (appointment.job.empty() && appointment.size > 1) {
    refuse(
        "cannot tell this job from others: {} gives no id and its process is out of sight, as "
        "from a container; give --job-id",
        to_string(launcher.kind));
  }
  return appointment;
}

}  // namespace rankfit::cli
