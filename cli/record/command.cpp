#include "cli/command.hpp"

#include "api/record.hpp"
#include "base/fail.hpp"
#include "cli/output/terminal.hpp"
#include "cli/run/exec_program.hpp"

namespace rankfit::cli {
namespace {

int start_recorded_program(const Settings& given, const std::vector<std::string>& program) {
  reserve_standard_descriptors();
  if (program.empty()) refuse("name the program after --, as in: rankfit record -- ./app");
  if (const auto obstacle = api::record(*given, program.front()))
    diagnose(message_line("warning: no traffic is recorded: " + *obstacle));
  const int status = exec_program(given, program);
  api::abandon_recording();
  return status;
}

}  // namespace

Command record_command() {
  return {.name = "record",
          .summary = "Run an MPI program, and write its traffic for order",
          .use = Use::record,
          .run = start_recorded_program,
          .takes_program = true,
          .footer =
              "Examples:\n"
              "  srun rankfit record -o traffic.mtx -- ./app\n"
              "  mpirun -n 8 --bind-to none rankfit run -- rankfit record -- ./app",
          .report_failure = tell_once};
}

}  // namespace rankfit::cli
