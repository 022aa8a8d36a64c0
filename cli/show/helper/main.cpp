// The part of `rankfit show` that links MPI and OpenMP. The command starts it, and gives its own
// path as the first argument.

#include <functional>
#include <rankfit/mpi.hpp>

#include "backends/communicator/mpi/check.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/posix/process_environment.hpp"
#include "cli/output/terminal.hpp"
#include "cli/parser/parser.hpp"
#include "cli/show/command.hpp"
#include "cli/show/helper/capture.hpp"
#include "cli/show/helper/threads.hpp"
#include "cli/show/inspect.hpp"
#include "core/audit/nics_in_use.hpp"
#include "core/launch/mpi_choice.hpp"

namespace rankfit::cli {
namespace {

/// Standard output has only the report, so that it can be parsed.
void pass_on(std::string_view written) {
  write_all(STDERR_FILENO, without_cray_report(written), "the output of MPI");
}

int inspect_world(Inspection& inspection) {
  const std::unique_ptr<Communicator> world = mpi_communicator(MPI_COMM_WORLD);
  // An MPI that does not find its launcher makes each rank a job of its own.
  if (inspection.rank.launcher.world_size.value_or(world->size()) != world->size())
    return inspect_own_node(inspection);
  inspection.rank.number = world->rank();
  inspection.rank.has_joined_mpi = world->size() >= inspection.rank.launcher.local_size;
  return inspect(*world, inspection);
}

int inspect_over_mpi(Inspection& inspection) {
  OutputCapture trap;
  int started = MPI_SUCCESS;
  inspection.rank.written_by_mpi_init = trap.capture(STDERR_FILENO, [&] {
    int provided = 0;
    started = MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  });
  pass_on(inspection.rank.written_by_mpi_init);
  if (started != MPI_SUCCESS) fail(ErrorKind::transport, "MPI_Init failed with error {}", started);
  const int status = inspect_world(inspection);
  pass_on(trap.capture(STDOUT_FILENO, [] { MPI_Finalize(); }));
  return status;
}

int show_job(const std::string& command, const Settings& given) {
  Inspection inspection{given,
                        {.launcher = live_launcher(), .thread_masks = openmp_thread_masks},
                        command,
                        mpi::loaded_release()};
  if (can_start_mpi(inspection.mpi_library, inspection.rank.launcher.kind, process_environment()))
    return inspect_over_mpi(inspection);
  // A library that is not the launcher's is not the job's either.
  if (starts_mpi(inspection.rank.launcher.kind)) inspection.mpi_library.clear();
  return inspect_own_node(inspection);
}

}  // namespace
}  // namespace rankfit::cli

int main(int argc, char** argv) {
  using namespace rankfit::cli;
  const Command name_library{.name = "mpi-library",
                             .summary = "Print the release of the MPI library that is loaded",
                             .run = [](const auto&, const auto&) {
                               print(rankfit::mpi::loaded_release());
                               return 0;
                             }};
  return run_command_line({show_command_running(std::bind_front(show_job, argv[0])), name_library},
                          argc, argv);
}
