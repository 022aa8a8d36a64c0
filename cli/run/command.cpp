#include "cli/command.hpp"
#include "api/run.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/output/terminal.hpp"
#include "cli/run/exec_program.hpp"
#include "cli/run/report.hpp"

namespace rankfit::cli {
namespace {

/// It returns only after a dry run, or if the program cannot be started.
int start_program(const Settings& given, const std::vector<std::string>& program) {
  reserve_standard_descriptors();
  if (program.empty() && !given->dry_run)
    refuse("name the program after --, as in: rankfit run -- ./app");
  const api::Run run = api::run(given);
  const std::string report =
      run.decision && run.decision->reports ? render_run_report(*run.decision) : "";
  if (run.decision && run.settings->dry_run) {
    print(report);
    return 0;
  }
  diagnose(report);  // Standard output is the program's.
  if (run.decision && !run.settings->quiet) diagnose(finding_lines(*run.decision, run.shortfalls));
  if (!run.failure.empty())
    tell_once(run.settings, fmt::format("warning: starting {} unplaced {}",
                                        in_quotes(program.front()), run.failure));
  return exec_program(run.settings, program);
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Place and bind each rank that a launcher starts, then run a program",
          .use = Use::run,
          .run = start_program,
          .takes_program = true,
          .footer =
              "Examples:\n"
              "  mpirun -n 8 --bind-to none rankfit run -- ./app\n"
              "  srun -n 8 -c 7 --kill-on-bad-exit rankfit run --report -- ./app\n"
              "  torchrun --nproc-per-node 4 --no-python rankfit run -- python train.py\n"
              "  seq 100 | xargs -P 8 -I{} rankfit run --farm auto -- ./task {}",
          .report_failure = tell_once};
}

}  // namespace rankfit::cli
