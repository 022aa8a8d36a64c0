#include <filesystem>

#include "api/scenario/scenario_report.hpp"
#include "backends/process/ancestry.hpp"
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

}  // namespace

Command show_command() {
  return show_command_running([](const ShowOptions& options) {
    if (options.scenario.empty()) return show_own_job(options);
    const JobReport job =
        report_scenario(read_scenario(options.scenario),
                        {{.plan = options.placement}, options.verbose}, options.format == "svg");
    print(render_report(job, options));
    return options.check && has_warning(job) ? 1 : 0;
  });
}

}  // namespace rankfit::cli
