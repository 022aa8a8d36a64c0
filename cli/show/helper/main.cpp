// The part of `rankfit show` that links MPI and OpenMP. The command starts it, and gives its own
// path as the first argument.

#include <array>
#include <functional>
#include <rankfit/mpi.hpp>

#include "api/run/node_ranks.hpp"
#include "api/show/nics_in_use.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "cli/parser/parser.hpp"
#include "cli/show/helper/capture.hpp"
#include "cli/show/helper/inspect.hpp"

namespace rankfit::cli {
namespace {

/// The text runs on for many lines in some libraries; its first clause names the release.
std::string mpi_library_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string_view all = text.data();
  std::string version;
  for (const char letter : trim(all.substr(0, all.find_first_of(",\n")))) {
    const bool blank = letter == ' ' || letter == '\t';
    if (!blank || !version.ends_with(' ')) version += blank ? ' ' : letter;
  }
  return version;
}

/// Standard output has only the report, so that it can be parsed.
void pass_on(std::string_view written) {
  write_all(STDERR_FILENO, without_cray_report(written), "the output of MPI");
}

int inspect_world(Inspection& inspection) {
  const std::unique_ptr<Communicator> world = mpi_communicator(MPI_COMM_WORLD);
  const Launcher& launcher = inspection.launcher;
  if (launcher.world_size.value_or(world->size()) != world->size()) {
    fail(ErrorKind::transport,
         "{} started {} ranks, but MPI counts {}. rankfit show was built for {}: start it with "
         "that MPI's launcher (under Slurm, with its --mpi= type), or build it for this one",
         to_string(launcher.kind), *launcher.world_size, world->size(), inspection.mpi_library);
  }
  inspection.rank = world->rank();
  return inspect(*world, inspection);
}

int inspect_over_mpi(Inspection& inspection) {
  OutputTrap trap;
  int started = MPI_SUCCESS;
  inspection.written_by_mpi_init = trap.capture(STDERR_FILENO, [&] {
    int provided = 0;
    started = MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  });
  pass_on(inspection.written_by_mpi_init);
  if (started != MPI_SUCCESS) fail(ErrorKind::transport, "MPI_Init failed with error {}", started);
  const int status = inspect_world(inspection);
  pass_on(trap.capture(STDOUT_FILENO, [] { MPI_Finalize(); }));
  return status;
}

/// torchrun's ranks have no MPI, so each of its nodes makes a report of its own.
int inspect_without_mpi(Inspection& inspection) {
  const NodeRanks ranks = connect_node_ranks({.purpose = "show"});
  inspection.rank = inspection.launcher.world_rank.value_or(ranks.local.rank);
  return inspect(*ranks.communicator, inspection);
}

int show_job(const std::string& command, const ShowOptions& options) {
  Inspection inspection{options, live_launcher(), command, mpi_library_version()};
  return starts_mpi(inspection.launcher.kind) ? inspect_over_mpi(inspection)
                                              : inspect_without_mpi(inspection);
}

}  // namespace
}  // namespace rankfit::cli

int main(int argc, char** argv) {
  using namespace rankfit::cli;
  return run_command_line({show_command_running(std::bind_front(show_job, argv[0]))}, argc, argv);
}
