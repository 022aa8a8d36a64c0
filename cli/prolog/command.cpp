#include <unistd.h>

#include <rankfit/live_topology.hpp>

#include "api/site/prolog.hpp"
#include "api/site/prolog_lines.hpp"
#include "api/site/slurm_step.hpp"
#include "backends/process/affinity.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/output/terminal.hpp"
#include "cli/run/report.hpp"
#include "topology/read_once.hpp"

namespace rankfit::cli {
namespace {

/// Ends this process if a driver or a file system hangs. The script then lets the task start.
void limit_prolog_time(int timeout_seconds) { ::alarm(2 * timeout_seconds + 5); }

bool is_first_task_of_node(const Environment& environment) {
  return lookup(environment, "SLURM_LOCALID").value_or("0") == "0";
}

std::string place_task(int task) {
  limit_prolog_time(5);
  const std::unique_ptr<TopologySource> source = live_topology();
  const MachineReadOnce live(*source);
  const Defaults defaults = prolog_defaults(live);
  limit_prolog_time(with_defaults(RunRequest(), defaults).timeout_seconds.value_or(0));
  const RunDecision decision = decide_for_task(task, live, defaults);
  const RunRequest request = with_defaults(RunRequest(), decision.defaults);
  const std::string exports = prolog_exports(decision.environment);
  if (!request.keep_cpus) set_thread_affinity(task, decision.plan.ranks.at(decision.own).cpus);
  return decision.reports ? exports + prolog_prints(render_run_report(request, decision)) : exports;
}

/// With --report among the defaults, a user who wonders why nothing happens is told.
std::string explain_inaction(const Environment& environment, std::string_view why) {
  // A batch script has no tasks to explain.
  if (!is_first_task_of_node(environment) || !environment.contains("SLURM_STEP_NUM_TASKS") ||
      is_switched_off(environment))
    return {};
  limit_prolog_time(5);
  if (!with_defaults(RunRequest(), prolog_defaults(*live_topology())).report) return {};
  return prolog_prints(message_line(fmt::format("the step is left alone, as {}", why)));
}

int run_prolog() {
  const Environment environment = process_environment();
  const auto task = parse_integer(lookup(environment, "SLURM_TASK_PID").value_or(""));
  if (!task || *task <= 0)
    refuse("SLURM_TASK_PID is not set; this command is for Slurm's task prolog");
  const auto why = why_step_is_left_alone(environment);
  try {
    print(why ? explain_inaction(environment, *why) : place_task(*task));
  } catch (const Error& error) {
    // Transport and system errors may hit only this task, so it reports them. All tasks share other
    // errors, and the first reports those.
    const bool is_own = error.kind() == ErrorKind::transport || error.kind() == ErrorKind::system;
    if (why || (!is_own && !is_first_task_of_node(environment))) return 0;
    print(prolog_prints(message_line(
        fmt::format("warning: starting unplaced on {}: {}", host_name(), error.what()))));
  }
  return 0;
}

}  // namespace

Command prolog_command() {
  return {.name = "prolog",
          .summary = "Place a Slurm task from the task prolog, with no change to its launch line",
          .run = [](const auto&) { return run_prolog(); },
          .footer =
              "Slurm starts it through the script libexec/rankfit/task-prolog:\n"
              "  srun -n 8 --task-prolog=PREFIX/libexec/rankfit/task-prolog ./app"};
}

}  // namespace rankfit::cli
