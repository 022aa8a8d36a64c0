#include <chrono>
#include <filesystem>
#include <thread>

#include "api/machine/chosen_topology.hpp"
#include "api/scenario/scenario_report.hpp"
#include "api/show/running_job.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "cli/commands.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/helpers.hpp"
#include "cli/show/inspect.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

std::string own_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

int show_own_job(const ShowOptions& options) {
  const Inspection inspection{options, live_launcher(), own_path()};
  if (const auto helper = choose_show_helper(inspection.command, inspection.launcher.kind))
    exec_show_helper(*helper, inspection.command, options);
  if (options.threads && inspection.launcher.world_rank.value_or(0) == 0)
    complain("note: --threads needs a helper with OpenMP, and none is installed that starts here");
  return inspect_own_node(inspection);
}

std::chrono::nanoseconds pause_between_samples() {
  const auto start = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  return std::chrono::steady_clock::now() - start;
}

JobReport report_from_outside(const ShowOptions& options) {
  const bool draw = options.format == "svg";
  if (!options.scenario.empty())
    return report_scenario(read_scenario(options.scenario), layout_options(options), draw);
  const RunningJob job{options.pid, options.job, own_path(), draw, "/", pause_between_samples};
  return report_running_job(job, chosen_topology("", Links::skip), layout_options(options));
}

}  // namespace

Command show_command() {
  return show_command_running([](const ShowOptions& options) {
    const int subjects =
        int{!options.scenario.empty()} + int{options.pid.has_value()} + int{!options.job.empty()};
    if (subjects == 0) return show_own_job(options);
    if (subjects > 1) refuse("give only one of --scenario, --pid and --job");
    const JobReport job = report_from_outside(options);
    print(render_report(job, options));
    return options.check && has_warning(job) ? 1 : 0;
  });
}

}  // namespace rankfit::cli
