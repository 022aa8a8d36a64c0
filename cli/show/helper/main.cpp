// The part of `rankfit show` and `rankfit compare` that links MPI and OpenMP. The command starts
// it, and gives its own path as the first argument.

#include <functional>
#include <rankfit/mpi.hpp>

#include "backends/communicator/mpi/check.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/posix/process_environment.hpp"
#include "cli/compare/command.hpp"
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

/// Runs `work` between MPI_Init and MPI_Finalize, with what the former wrote. It gets no
/// Communicator from an MPI that does not find its launcher, and makes each rank a job of its own.
int with_mpi(const Launcher& launcher,
             const std::function<int(Communicator* world, std::string written)>& work) {
  OutputCapture trap;
  int started = MPI_SUCCESS;
  std::string written = trap.capture(STDERR_FILENO, [&] {
    int provided = 0;
    started = MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  });
  pass_on(written);
  if (started != MPI_SUCCESS) fail(ErrorKind::transport, "MPI_Init failed with error {}", started);
  std::unique_ptr<Communicator> world = mpi_communicator(MPI_COMM_WORLD);
  const bool is_whole = launcher.world_size.value_or(world->size()) == world->size();
  const int status = work(is_whole ? world.get() : nullptr, std::move(written));
  world.reset();
  pass_on(trap.capture(STDOUT_FILENO, [] { MPI_Finalize(); }));
  return status;
}

int inspect_over_mpi(Inspection& inspection) {
  api::AuditedRank& rank = inspection.rank;
  return with_mpi(rank.launcher, [&](Communicator* world, std::string written) {
    rank.written_by_mpi_init = std::move(written);
    if (world == nullptr) return inspect_own_node(inspection);
    rank.number = world->rank();
    rank.has_joined_mpi = world->size() >= rank.launcher.local_size;
    return inspect(*world, inspection);
  });
}

int compare_nodes_of_job(const std::string& command, const Settings& given) {
  const Launcher launcher = live_launcher();
  const auto compare = [&](Communicator* world, const std::string& /*written*/) {
    return compare_own_job(world, given, launcher, command);
  };
  return can_start_mpi(mpi::loaded_release(), launcher.kind, process_environment())
             ? with_mpi(launcher, compare)
             : compare(nullptr, {});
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
  return run_command_line(
      {show_command_running(std::bind_front(show_job, argv[0])),
       compare_command_running(std::bind_front(compare_nodes_of_job, argv[0])), name_library},
      argc, argv);
}
