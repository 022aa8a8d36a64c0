#include "cli/run/start.hpp"

#include <unistd.h>

#include <rankfit/live_topology.hpp>
#include <system_error>
#include <utility>

#include "api/machine/chosen_topology.hpp"
#include "api/run/node_ranks.hpp"
#include "api/run/run.hpp"
#include "api/site/prolog.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "cli/output/terminal.hpp"
#include "cli/run/report.hpp"
#include "topology/read_once.hpp"

namespace rankfit::cli {
namespace {

constexpr int cannot_execute = 126;
constexpr int not_found = 127;

Defaults defaults_of_run(const RunRequest& given, const TopologySource& live) {
  if (!given.described) return live_defaults(live, given.given);
  const Topology& machine = *given.described;
  return DefaultSources(process_environment())
      .for_node({machine.facts().name, [&] { return machine; }}, given.given);
}

void place_this_process(const RunRequest& given, const TopologySource& live,
                        const Defaults& defaults) {
  undo_prolog();
  const RunDecision decision = decide_run(given, live, defaults);
  const RunRequest request = with_defaults(given, decision.defaults);
  if (request.dry_run) {
    if (decision.reports) print(render_run_report(request, decision));
    return;
  }
  // Standard output is the program's.
  if (decision.reports) diagnose(render_run_report(request, decision));
  const std::vector<Finding> shortfalls = apply_run(request, decision);
  if (!request.quiet) diagnose(finding_lines(request, decision, shortfalls));
}

int exec_program(const RunRequest& request, std::vector<std::string> program) {
  const std::vector<char*> arguments = argument_vector(program);
  ::execvp(arguments.front(), arguments.data());
  const int code = errno;
  tell_once(request, fmt::format("cannot run {}: {}", in_quotes(program.front()),
                                 std::generic_category().message(code)));
  return code == ENOENT ? not_found : cannot_execute;
}

}  // namespace

int start_program(RunRequest given, std::vector<std::string> program) {
  reserve_standard_descriptors();
  if (program.empty() && !given.dry_run) {
    refuse("name the program after --, as in: rankfit run -- ./app");
  }
  if (!given.dry_run && is_switched_off(process_environment()))
    return exec_program(given, std::move(program));
  place_options(given);  // Bad usage is an error even with --best-effort.
  RunRequest request = given;
  try {
    if (!given.topology.empty()) given.described = chosen_topology(given.topology, Links::read);
    const std::unique_ptr<TopologySource> source = live_topology();
    const MachineReadOnce live(*source);
    const Defaults defaults = defaults_of_run(given, live);
    request = with_defaults(given, defaults);
    place_this_process(given, live, defaults);
  } catch (const Error& error) {
    const std::string cause = fmt::format("on {}: {}", host_name(), error.what());
    if (!request.best_effort || request.dry_run) throw Error(error.kind(), cause);
    tell_once(request,
              fmt::format("warning: starting {} unplaced {}", in_quotes(program.front()), cause));
  }
  return request.dry_run ? 0 : exec_program(request, std::move(program));
}

void tell_once(const RunRequest& request, std::string_view message) {
  reserve_standard_descriptors();
  const auto tell = [&] { diagnose(message_line(message)); };
  if (request.farm_slots) {
    tell();
  } else {
    report_once_per_node(request.overrides, message, tell);
  }
}

}  // namespace rankfit::cli
