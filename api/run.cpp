#include "api/run.hpp"

#include <chrono>
#include <rankfit/apply.hpp>
#include <rankfit/collectives.hpp>

#include "api/input_files.hpp"
#include "backends/communicator/socket/node_ranks.hpp"
#include "backends/process/affinity.hpp"
#include "backends/process/farm_slots.hpp"
#include "base/fail.hpp"
#include "core/launch/applied_order.hpp"
#include "core/launch/prolog.hpp"
#include "formats/order/order_input.hpp"

namespace rankfit::api {
namespace {

void restore_as_before_prolog(StartedProcess& process) {
  const PrologUndone undone = undo_prolog(process, thread_affinity(0).value_or(CpuSet()));
  if (undone.environment.variables.empty()) return;
  if (undone.cpus) set_thread_affinity(0, *undone.cpus);
  change_environment(undone.environment);
  process = this_process();
}

NodeRanks connect_in_rank_order(const StartedProcess& process, const Options& options) {
  NodeRanks ranks = connect_node_ranks(process.launcher(), options);
  if (options.rank_order.empty()) return ranks;
  ranks.slot = agree(*ranks.communicator, [&] {
    return parse_file(options.rank_order, [&](std::string_view text) {
      return slot_in_order(order::parse_rank_order(text), ranks.launcher);
    });
  });
  return ranks;
}

EnvironmentChanges renumbering(const std::string& path, const StartedProcess& process) {
  if (path.empty()) return {};
  return parse_file(path, [&](std::string_view text) {
    return renumbered_rank(order::parse_node_order(text), process.launcher(), process.inherited,
                           process.host);
  });
}

void place_process(const Settings& given, const StartedProcess& process, Run& run) {
  const DefaultSources all_defaults = read_defaults_of_rank(process);
  std::optional<Topology> described;
  if (const std::string source = given.with(all_defaults.user)->topology; !source.empty())
    described = chosen_topology(source, Links::read);
  OwnSources own(process, {given}, described);
  RankSources& sources = own.get();
  const Defaults defaults = all_defaults.for_node(
      {described ? described->facts().name : process.host, [&] { return sources.topology(); }},
      given);
  run.settings = given.with(defaults);

  const auto take_slot = [&](const std::string& farm, int slots) {
    FarmSlotRequest request{
        farm, slots, std::string(lookup(process.inherited, "RANKFIT_FARM_DIR").value_or(""))};
    // A default timeout is meant for a job's ranks. It must not end tasks that wait for their turn.
    if (given->timeout_seconds) request.timeout = std::chrono::seconds(*given->timeout_seconds);
    return take_farm_slot(request);
  };
  const RunDecision decision = run.settings->farm_slots
                                   ? decide_in_farm(process, sources, given, defaults, take_slot)
                                   : decide_run(connect_in_rank_order(process, *run.settings),
                                                process, sources, given, defaults);
  if (const Settings& settings = decision.settings; !settings->dry_run) {
    run.shortfalls = rankfit::apply(decision.plan.ranks.at(decision.own),
                                    {!settings->keep_cpus, settings->memory})
                         .findings;
    change_environment(decision.environment);
  }
  run.settings = decision.settings;
  run.decision = decision;
}

}  // namespace

Run run(const Settings& given) {
  Run outcome{given};
  StartedProcess process = this_process();
  if (!given->dry_run && is_switched_off(process.inherited)) return outcome;
  given.refuse_contradictions();  // Bad usage is an error even with --best-effort.
  // So is a failure to renumber, since a rank that kept its number would share it with another.
  const EnvironmentChanges numbers = renumbering(given->node_order, process);
  try {
    restore_as_before_prolog(process);
    place_process(given, process, outcome);
  } catch (const Error& error) {
    outcome.failure = fmt::format("on {}: {}", process.host, error.what());
    if (!outcome.settings->best_effort || outcome.settings->dry_run)
      throw Error(error.kind(), outcome.failure);
  }
  change_environment(numbers);
  return outcome;
}

}  // namespace rankfit::api
