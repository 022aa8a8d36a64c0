#include "api/site/prolog.hpp"

#include <algorithm>
#include <cstdlib>

#include "backends/process/affinity.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/launch/nesting.hpp"

namespace rankfit {
namespace {

/// It reads "TASK:CPUS:NAME,NAME", and RANKFIT_PROLOG_NAME has the value that NAME had, if any.
constexpr std::string_view prolog_record = "RANKFIT_PROLOG";

std::string saved_name(std::string_view name) { return fmt::format("{}_{}", prolog_record, name); }

void record_for_undoing(EnvironmentChanges& changes, int task, const Environment& inherited) {
  std::string names;
  for (const auto& [name, value] : std::map(changes.variables)) {
    if (name.starts_with("RANKFIT_")) continue;
    names += name + ',';
    if (const auto before = lookup(inherited, name)) changes.variables[saved_name(name)] = *before;
  }
  changes.variables[std::string(prolog_record)] =
      fmt::format("{}:{}:{}", task, to_string(thread_affinity(0).value_or(CpuSet())), names);
}

/// Without a task plugin, a task's mask is the whole node's and covers other jobs' CPUs.
void require_confinement(const TopologySource& live, const Environment& environment) {
  const auto given = rank_number(environment, "SLURM_CPUS_ON_NODE");
  const CpuSet held = thread_affinity(0).value_or(CpuSet());
  if (!given || held.size() <= *given) return;
  if (std::ssize(live.topology().cores_of(held)) <= *given) return;
  refuse(
      "Slurm gave the step {} and does not say which; enable task/affinity or task/cgroup in its "
      "TaskPlugin",
      counted(*given, "CPU"));
}

}  // namespace

Defaults prolog_defaults(const TopologySource& live) {
  Defaults defaults{{{"timeout", "5"}, "the prolog"}};
  for (Default& one : live_defaults(live, {})) {
    const auto& [name, value] = one.setting;
    // A child cannot set its parent's memory policy, and the step's masks hold all of its CPUs.
    const bool widens = name == "cpus" && to_lower(trim(value)) == "all";
    if (name == "mem" || widens || name == "farm" || name == "dry-run" || name == "topology")
      continue;
    override_default(defaults, std::move(one));
  }
  return defaults;
}

RunDecision decide_for_task(int task, const TopologySource& live, const Defaults& defaults) {
  const Environment inherited = process_environment();
  require_confinement(live, inherited);
  RunDecision decision = decide_run({}, live, defaults);
  // The user did not write this srun line for rankfit, so a step may well use only part of the
  // job's CPUs.
  std::erase_if(decision.advice, [](const Finding& one) { return one.code == "launcher-narrow"; });
  record_process(decision.environment, {host_name(), task, live_launcher().job});
  record_for_undoing(decision.environment, task, inherited);
  return decision;
}

void undo_prolog() {
  if (std::getenv(std::string(prolog_record).c_str()) == nullptr) return;
  const Environment inherited = process_environment();
  const auto fields = split(lookup(inherited, prolog_record).value_or(""), ':');
  if (fields.size() != 3 || fields[0] != lookup(inherited, "SLURM_TASK_PID") ||
      live_launcher().kind != LauncherKind::slurm) {
    return;
  }
  if (to_string(thread_affinity(0).value_or(CpuSet())) == lookup(inherited, "RANKFIT_CPUS"))
    set_thread_affinity(0, CpuSet::parse(fields[1]));
  EnvironmentChanges back;
  back.variables[std::string(prolog_record)] = std::nullopt;
  for (const std::string_view name : split(fields[2], ',')) {
    if (name.empty() || (inherited.contains(name) && !is_set_by_outer_run(inherited, name)))
      continue;
    back.variables[std::string(name)] = lookup(inherited, saved_name(name));
    back.variables[saved_name(name)] = std::nullopt;
  }
  change_environment(back);
}

}  // namespace rankfit
