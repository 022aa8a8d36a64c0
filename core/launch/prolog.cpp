#include "core/launch/prolog.hpp"

#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/wire.hpp"
#include "core/exchange.hpp"
#include "core/launch/slurm.hpp"
#include "core/options/defaults.hpp"

namespace rankfit {
namespace {

/// It reads "TASK:CPUS:NAME,NAME", and RANKFIT_PROLOG_NAME has the value that NAME had, if any.
constexpr std::string_view prolog_record = "RANKFIT_PROLOG";

std::string saved_name(std::string_view name) { return fmt::format("{}_{}", prolog_record, name); }

}  // namespace

std::optional<std::string_view> why_step_is_left_alone(const Environment& environment,
                                                       PrologMode mode) {
  if (is_switched_off(environment)) return "RANKFIT_OFF is set";
  if (!slurm::is_ordinary_step(environment)) return "it is a batch or interactive step";
  // The prolog is not told the program, and this is how launchers start their daemons.
  if (slurm::has_one_task_a_node(environment))
    return "it has one task a node, which may start ranks of its own";
  if (slurm::user_chose_cpus(environment)) return "it has its own --cpu-bind";
  if (mode != PrologMode::full && slurm::user_chose_memory(environment))
    return "it has its own --mem-bind";
  return std::nullopt;
}

Trade decide_trade(Communicator& tasks, RankSources& sources, const Settings& settings) {
  RankState own = agree(tasks, [&] {
    RankState state{tasks.rank(), sources.process(), sources.devices({})};
    if (settings->keep_cpus) state.process.allowed = state.process.cpus;
    return state;
  });
  return broadcast(tasks,
                   on_first_rank(tasks, std::move(own), [&](const std::vector<RankState>& states) {
                     return trade_cpus(sources.topology(), states);
                   }));
}

void require_confinement(RankSources& sources, const Environment& environment) {
  const auto given = slurm::step_cpus(environment);
  const CpuSet held = sources.process().cpus;
  if (!given || held.size() <= *given) return;
  if (std::ssize(sources.topology().cores_of(held)) <= *given) return;
  refuse(
      "Slurm gave the step {} and does not say which; enable task/affinity or task/cgroup in its "
      "TaskPlugin",
      counted(*given, "CPU"));
}

void record_for_undoing(EnvironmentChanges& changes, int task, const CpuSet& cpus,
                        const Environment& inherited) {
  std::string names;
  for (const auto& [name, value] : std::map(changes.variables)) {
    if (name.starts_with("RANKFIT_")) continue;
    names += name + ',';
    if (const auto before = lookup(inherited, name)) changes.variables[saved_name(name)] = *before;
  }
  changes.variables[std::string(prolog_record)] =
      fmt::format("{}:{}:{}", task, to_string(cpus), names);
}

PrologUndone undo_prolog(const StartedProcess& task, const CpuSet& cpus) {
  const Environment& inherited = task.inherited;
  const auto fields = split(lookup(inherited, prolog_record).value_or(""), ':');
  if (fields.size() != 3 || parse_integer(fields[0]) != slurm::task_pid(inherited) ||
      task.launcher().kind != LauncherKind::slurm) {
    return {};
  }
  PrologUndone undone;
  if (to_string(cpus) == lookup(inherited, "RANKFIT_CPUS")) undone.cpus = CpuSet::parse(fields[1]);
  EnvironmentChanges& back = undone.environment;
  back.variables[std::string(prolog_record)] = std::nullopt;
  for (const std::string_view name : split(fields[2], ',')) {
    if (name.empty() || (inherited.contains(name) && !is_set_by_outer_run(inherited, name)))
      continue;
    back.variables[std::string(name)] = lookup(inherited, saved_name(name));
    back.variables[saved_name(name)] = std::nullopt;
  }
  return undone;
}

}  // namespace rankfit
