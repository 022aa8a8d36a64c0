#include "cli/show/command.hpp"

#include <utility>

#include "api/audit.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/helpers.hpp"
#include "cli/show/inspect.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

int show_own_job(const Settings& given) {
  const Inspection inspection{given, {.launcher = live_launcher()}, own_path()};
  const Launcher& launcher = inspection.rank.launcher;
  if (const auto helper = choose_show_helper(inspection.command, launcher.kind))
    exec_show_helper(*helper, inspection.command, given);
  if (given->threads && launcher.world_rank.value_or(0) == 0)
    complain("note: --threads needs a helper with OpenMP, and none is installed that starts here");
  return inspect_own_node(inspection);
}

int run_show(const Settings& given) {
  const int running =
      int{given->pid.has_value()} + int{!given->job.empty()} + int{given->whole_node};
  const int subjects = running + int{!given->scenario.empty()};
  if (subjects > 1) refuse("give only one of --scenario, --pid, --job and --node");
  if (given->waste && running == 0)
    refuse("--waste judges a job that is running, so give --pid, --job or --node");
  if (subjects == 0) return show_own_job(given);
  if (given->measure)
    refuse("--measure needs ranks of its own; start it with the job's launch line");
  if (given->whole_node && given->format == "svg")
    refuse("--node draws no picture; --pid or --job draws one launch");
  const auto report = [&](const auto& subject) {
    print(render_report(subject, *given));
    return given->check && has_warning(subject) ? 1 : 0;
  };
  return given->whole_node ? report(api::audit_whole_node(given, own_path()))
                           : report(api::audit_from_outside(given, own_path()));
}

}  // namespace

Command show_command_running(std::function<int(const Settings&)> run) {
  return {.name = "show",
          .summary = "Show where a job's ranks run, what is wrong, and how to fix it",
          .use = Use::show,
          .run = [run = std::move(run)](const Settings& given, const auto&) { return run(given); },
          .footer =
              "Examples:\n"
              "  mpirun -n 8 rankfit show\n"
              "  srun -n 8 -c 7 --gpus-per-task=1 rankfit show --check --threads\n"
              "  mpirun -n 8 rankfit show --measure\n"
              "  rankfit show --job 4711\n"
              "  rankfit show --node --check --waste\n"
              "  rankfit show --scenario job.json --format svg > job.svg"};
}

Command show_command() { return show_command_running(run_show); }

}  // namespace rankfit::cli
