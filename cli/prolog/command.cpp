#include "cli/command.hpp"
#include "api/prolog.hpp"
#include "cli/output/terminal.hpp"
#include "cli/run/report.hpp"
#include "formats/launchers/prolog_lines.hpp"

namespace rankfit::cli {
namespace {

int run_prolog(const Settings& given, const std::vector<std::string>& /*words*/) {
  const api::Prolog prolog = api::prolog(given->prolog_mode);
  std::string text = prolog.message.empty() ? "" : message_line(prolog.message);
  if (prolog.decision && prolog.decision->reports) text += render_run_report(*prolog.decision);
  print(prolog.exports + prolog_prints(text));
  return 0;
}

}  // namespace

Command prolog_command() {
  return {.name = "prolog",
          .summary = "Place a Slurm task from the task prolog, with no change to its launch line",
          .use = Use::prolog_script,
          .run = run_prolog,
          .footer =
              "Slurm starts it through a script in libexec/rankfit/: site-prolog, whose default "
              "mode is\n"
              "safe, or task-prolog, whose default mode is full:\n"
              "  srun -n 8 --task-prolog=PREFIX/libexec/rankfit/task-prolog ./app"};
}

}  // namespace rankfit::cli
