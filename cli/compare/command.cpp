#include "cli/compare/command.hpp"

#include "api/compare.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "cli/compare/render.hpp"
#include "cli/output/collective.hpp"
#include "cli/output/terminal.hpp"
#include "cli/show/helpers.hpp"
#include "formats/documents/comparison_document.hpp"

namespace rankfit::cli {
namespace {

int print_comparison(const Comparison& comparison, const Settings& given, bool is_live) {
  if (given->format != "table") {
    print(comparison_document(comparison, given->format));
  } else if (is_live && comparison.hosts.size() == 1 && !comparison.expected.empty()) {
    print(health_line(comparison));
  } else {
    print(render_comparison(comparison, !is_live && wants_colour()));
  }
  return comparison.faulty_nodes().empty() ? 0 : 1;
}

int compare_from_here(const Settings& given) {
  const Launcher launcher = live_launcher();
  if (launcher.kind == LauncherKind::none && given->expect.empty()) {
    refuse(
        "name the nodes' captures or files, or a good node with --expect; or start it on a job's "
        "nodes, as in 'srun rankfit compare'");
  }
  const std::string command = own_path();
  if (starts_mpi(launcher.kind)) {
    if (const auto helper = choose_show_helper(command, launcher.kind))
      exec_show_helper(*helper, command, given);
  }
  return compare_own_job(nullptr, given, launcher, command);
}

}  // namespace

int compare_own_job(Communicator* job, const Settings& given, const Launcher& launcher,
                    const std::string& command) {
  const auto report = [&](const std::optional<Comparison>& comparison) {
    return comparison ? print_comparison(*comparison, given, true) : 0;
  };
  if (job == nullptr) return report(api::compare_launch(given, launcher, command));
  std::optional<Comparison> comparison;
  return work_and_report(
      *job, [&] { comparison = api::compare_job(*job, given, launcher, command); },
      [&] { return report(comparison); });
}

Command compare_command_running(std::function<int(const Settings&)> run) {
  return {.name = "compare",
          .summary = "Name the nodes that fall short of the others",
          .use = Use::compare,
          .run =
              [run = std::move(run)](const Settings& given, const auto& sources) {
                if (sources.empty()) return run(given);
                return print_comparison(api::compare_sources(given, sources), given, false);
              },
          .footer =
              "Each SRC is a capture, the JSON of topo, or any other machine for --topology.\n\n"
              "Examples:\n"
              "  srun rankfit compare\n"
              "  rankfit compare nodes/*.json\n"
              "  rankfit compare --expect good.json",
          .operands = "[SRC...]"};
}

Command compare_command() { return compare_command_running(compare_from_here); }

}  // namespace rankfit::cli
