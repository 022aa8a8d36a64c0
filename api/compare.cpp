#include "api/compare.hpp"

#include <sys/wait.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <rankfit/collectives.hpp>
#include <rankfit/load_topology.hpp>

#include "api/machine/chosen_topology.hpp"
#include "backends/communicator/folder/shared_folder.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/child_process.hpp"
#include "base/posix/process_environment.hpp"
#include "core/launch/launch_names.hpp"
#include "formats/documents/topo_document.hpp"

namespace rankfit::api {
namespace {

ExaminedNode examine_source(const std::string& source) {
  if (source.empty()) refuse("the name of a source is empty");
  const Topology topology = load_topology(source);
  return examined(topology.facts().name, topology);
}

Comparison compare_as_asked(const Settings& given, std::span<const ExaminedNode> nodes) {
  if (given->expect.empty()) return compare_nodes(nodes);
  ExaminedNode expected = in_context("--expect", [&] { return examine_source(given->expect); });
  expected.host = given->expect;
  return compare_nodes(nodes, &expected);
}

}  // namespace

Comparison compare_sources(const Settings& given, std::span<const std::string> sources) {
  // Each node waits as one block, as its many small parts would fragment the heap and slow parsing.
  std::vector<std::string> packed;
  packed.reserve(sources.size());
  for (const std::string& source : sources) packed.push_back(to_bytes(examine_source(source)));
  std::vector<ExaminedNode> nodes = examined_nodes_from(packed, /*one_for_each_node=*/true);
  name_apart(nodes, sources);
  return compare_as_asked(given, nodes);
}

ExaminedNode examine_own_node(const Settings& given, const Launcher& launcher,
                              const std::string& command) {
  std::string host = own_node_name(launcher, process_environment(), host_name());
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(given->driver_seconds);
  ChildOutcome child;
  try {
    child = run_child({.program = command,
                       .words = {command, "topo", "--format=json"},
                       .silent = true,
                       .interrupted = [&] { return std::chrono::steady_clock::now() > deadline; }});
  } catch (const Error& error) {
    if (error.native_code() != EINTR) throw;
    return {host, nullptr,
            fmt::format("the GPU driver did not answer within {} s", given->driver_seconds)};
  }
  if (WIFSIGNALED(child.status)) {
    return {host, nullptr,
            fmt::format("the process that asked the GPU driver died: {}",
                        ::strsignal(WTERMSIG(child.status)))};
  }
  // A driver may print before the document. If there is none, reading again tells why.
  const std::size_t start = child.answer.find('{');
  if (start == std::string::npos)
    return examined(std::move(host), chosen_topology("", Links::skip));
  return examined(std::move(host), Topology(read_topo_document(child.answer.substr(start))));
}

std::optional<Comparison> compare_job(Communicator& job, const Settings& given,
                                      const Launcher& launcher, const std::string& command) {
  const auto examine = [&] { return examine_own_node(given, launcher, command); };
  const auto nodes = examine_job(job, examine, /*even_one=*/true).nodes;
  return agree(
      job, [&] { return nodes ? std::optional(compare_as_asked(given, *nodes)) : std::nullopt; });
}

std::optional<Comparison> compare_launch(const Settings& given, const Launcher& launcher,
                                         const std::string& command) {
  FolderMeeting meeting{.timeout = std::chrono::seconds(3 * given->driver_seconds)};
  const bool knows_own_node = launcher.local_rank && launcher.local_size;
  if (launcher.kind != LauncherKind::none) {
    if (!launcher.world_rank || !launcher.world_size) {
      refuse(
          "the launcher does not tell the job's size, and MPI cannot start; save 'rankfit topo "
          "--format json' on each node, and compare the files");
    }
    if (knows_own_node && launcher.local_rank != 0) return std::nullopt;
    meeting.parent = given->shared_folder.empty() ? std::filesystem::current_path().string()
                                                  : given->shared_folder;
    meeting.launch = launch_key(launcher, process_environment());
    meeting.rank = *launcher.world_rank;
    meeting.speaks_for = knows_own_node ? *launcher.local_size : 1;
    meeting.size = *launcher.world_size;
  }
  const auto gathered =
      gather_in_folder(meeting, to_bytes(examine_own_node(given, launcher, command)));
  if (!gathered) return std::nullopt;
  return compare_as_asked(given, examined_nodes_from(*gathered, knows_own_node));
}

}  // namespace rankfit::api
