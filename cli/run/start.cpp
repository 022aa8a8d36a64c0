#include "cli/run/start.hpp"

#include <unistd.h>

#include <cstdlib>
#include <rankfit/live_topology.hpp>
#include <system_error>
#include <utility>

#include "api/machine/chosen_vendor.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/posix/files.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "cli/output/plan_table.hpp"
#include "cli/output/terminal.hpp"
#include "cli/run/advice.hpp"
#include "cli/run/appointment.hpp"
#include "cli/run/program_environment.hpp"

namespace rankfit::cli {
namespace {

constexpr int cannot_execute = 126;
constexpr int not_found = 127;

/// The sockets are closed again when this returns.
NodeOutcome decide_together(const Appointment& appointment, LauncherKind launcher,
                            const PlaceOptions& options) {
  const std::unique_ptr<Communicator> node = in_context(
      fmt::format("under {}", to_string(launcher)), [&] { return meet_locally(appointment); });
  const std::unique_ptr<TopologySource> machine = live_topology();
  const ChosenVendorDevices devices(DeviceDiscovery::files_first, *machine, options.plan.gpus);
  return place_node(*node, *machine, devices, options);
}

Appointment appointment_for(const RunRequest& request, const Launcher& launcher) {
  Appointment appointment = make_appointment(launcher, request.overrides, ::getppid());
  appointment.job += host_name();  // containers that pose as nodes may share their sockets' names
  if (request.timeout_seconds) appointment.timeout = std::chrono::seconds(*request.timeout_seconds);
  return appointment;
}

void tell(const Finding& finding, std::string_view where) {
  complain(fmt::format("{} {}{}: {}", to_string(finding.severity), finding.code, where,
                       finding.message));
}

/// What the node's first rank says for all of them.
void speak_for_node(const RunRequest& request, Plan plan, const std::vector<Finding>& advice) {
  if (request.dry_run || request.report) {
    plan.findings.insert(plan.findings.end(), advice.begin(), advice.end());
    if (request.dry_run) {
      print(render_plan_table(plan));
      return;
    }
    // Standard output is the program's.
    const std::string findings = render_findings(std::exchange(plan.findings, {}), false);
    write_all(STDERR_FILENO, render_plan_table(plan) + findings, "the report");
    return;
  }
  if (request.quiet) return;
  for (const Finding& finding : plan.findings) {
    if (finding.severity != Severity::warning) continue;
    const std::string ranks =
        finding.ranks.empty() ? "" : ", local rank " + number_ranges(finding.ranks);
    tell(finding, " on " + plan.ranks.front().host + ranks);
  }
  for (const Finding& finding : advice) tell(finding, "");
}

void change_environment(const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes.variables) {
    const int status = value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
    if (status != 0) fail(ErrorKind::system, "cannot set {}", name);
  }
}

void take_place(const RunRequest& request) {
  const Environment inherited = process_environment();
  const Launcher launcher = detect_launcher(inherited, process_ancestry);
  const Appointment appointment = appointment_for(request, launcher);
  const NodeOutcome node = decide_together(appointment, launcher.kind, request.place);
  const EnvironmentChanges changes =
      program_environment(node, appointment.rank, inherited, launcher.kind, request.environment);
  if (appointment.rank == 0) {
    // The advice is the same on every node, so only the job's first gives it.
    const bool first_node = launcher.world_rank.value_or(0) == 0 || request.overrides.local_rank;
    speak_for_node(request, node.plan,
                   first_node ? launch_advice(node, inherited, launcher.kind, request.place)
                              : std::vector<Finding>());
  }

  const Placement& placement = node.plan.ranks[appointment.rank];
  const auto tell_own = [&](const std::vector<Finding>& findings) {
    if (request.quiet) return;
    for (const Finding& finding : findings) {
      tell(finding, fmt::format(" on {}, local rank {}", placement.host, appointment.rank));
    }
  };
  tell_own(changes.findings);
  if (request.dry_run) return;
  tell_own(
      apply(placement, {request.place.cpu_policy != CpuPolicy::keep, request.memory}).findings);
  change_environment(changes);
}

int become(std::vector<std::string> program) {
  const std::vector<char*> arguments = argument_vector(program);
  ::execvp(arguments.front(), arguments.data());
  const int code = errno;
  complain(fmt::format("cannot run {}: {}", in_quotes(program.front()),
                       std::generic_category().message(code)));
  return code == ENOENT ? not_found : cannot_execute;
}

}  // namespace

int start_program(const RunRequest& request, std::vector<std::string> program) {
  try {
    take_place(request);
  } catch (const Error& error) {
    const std::string cause = fmt::format("on {}: {}", host_name(), error.what());
    if (!request.best_effort || request.dry_run) throw Error(error.kind(), cause);
    complain(fmt::format("warning: starting {} unplaced {}", in_quotes(program.front()), cause));
  }
  return request.dry_run ? 0 : become(std::move(program));
}

}  // namespace rankfit::cli
