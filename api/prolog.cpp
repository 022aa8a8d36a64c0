#include "api/prolog.hpp"

#include <unistd.h>

#include "backends/communicator/socket/node_ranks.hpp"
#include "backends/process/affinity.hpp"
#include "base/fail.hpp"
#include "core/launch/prolog.hpp"
#include "core/launch/slurm.hpp"
#include "formats/launchers/prolog_lines.hpp"

namespace rankfit::api {
namespace {

/// Ends this process if a driver or a file system hangs. The script then lets the task start.
void limit_time(const Settings& settings) {
  ::alarm(2 * settings->timeout_seconds.value_or(0) + 5);
}

Prolog place_task(int task, const StartedProcess& process,
                  std::optional<std::string_view> why_not) {
  Settings given(Use::prolog);
  given.set({"timeout", "5", Origin::built_in, "the prolog"});
  limit_time(given);
  OwnSources own({given});
  RankSources& sources = own.get();
  const Defaults defaults =
      read_defaults(process.inherited)
          .for_node({process.host, [&] { return sources.topology(); }}, given);
  const Settings settings = given.with(defaults);
  // With --report among the defaults, a user who wonders why nothing happens is told.
  if (why_not)
    return {.message =
                settings->report ? fmt::format("the step is left alone, as {}", *why_not) : ""};

  limit_time(settings);
  require_confinement(sources, process.inherited);
  const NodeRanks ranks = connect_node_ranks(*settings);
  RunDecision decision = decide_run(ranks, process, sources, given, defaults);
  // The user did not write this srun line for rankfit, so a step may well use only part of the
  // job's CPUs.
  std::erase_if(decision.advice, [](const Finding& one) { return one.code == "launcher-narrow"; });
  record_process(decision.environment, {process.host, task, ranks.launcher.job});
  record_for_undoing(decision.environment, task, sources.process().cpus, process.inherited);
  std::string exports = prolog_exports(decision.environment);
  if (!decision.settings->keep_cpus)
    set_thread_affinity(task, decision.plan.ranks.at(decision.own).cpus);
  return {std::move(exports), std::move(decision)};
}

}  // namespace

Prolog prolog() {
  const StartedProcess process = this_process();
  const std::optional<int> task = slurm::task_pid(process.inherited);
  if (!task) refuse("SLURM_TASK_PID is not set; this command is for Slurm's task prolog");
  const auto why_not = why_step_is_left_alone(process.inherited);
  const bool is_first = slurm::is_first_task_of_node(process.inherited);
  // A batch script has no tasks to explain.
  if (why_not &&
      (!is_first || !slurm::has_tasks(process.inherited) || is_switched_off(process.inherited)))
    return {};
  try {
    return place_task(*task, process, why_not);
  } catch (const Error& error) {
    // Transport and system errors may hit only this task, so it reports them. All tasks share other
    // errors, and the first reports those.
    const bool is_own = error.kind() == ErrorKind::transport || error.kind() == ErrorKind::system;
    if (why_not || (!is_own && !is_first)) return {};
    return {.message =
                fmt::format("warning: starting unplaced on {}: {}", process.host, error.what())};
  }
}

}  // namespace rankfit::api
