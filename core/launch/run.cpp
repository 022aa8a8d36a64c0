#include "core/launch/run.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/finding_set.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/farm.hpp"
#include "core/launch/launcher_advice.hpp"
#include "core/options/fitting.hpp"
#include "core/rank_findings.hpp"
#include "core/serialization.hpp"

namespace rankfit {
namespace {

struct LaunchedNode {
  NodeOutcome outcome;
  std::vector<Finding> advice;  ///< on the launch line
};

LaunchedNode place_with_peers(const NodeRanks& ranks, const StartedProcess& process,
                              RankSources& sources, const Settings& settings, CpuPolicy usual) {
  const PlaceOptions options = within_holdings(process, ranks.local.job, sources, settings, usual);
  LaunchedNode node{place_node(*ranks.communicator, sources, options, ranks.slot)};

  // A site may widen every job's ranks to the node, but not onto the CPUs of other jobs.
  const auto shares_node = [](const RankFacts& rank) { return rank.process.shares_node; };
  if (options.cpu_policy == CpuPolicy::widen && settings->all_cpus &&
      settings.origin_of("cpus") != Origin::caller &&
      std::ranges::any_of(node.outcome.facts, shares_node)) {
    refuse("the job holds only a part of the node");
  }
  const auto advise = [&](std::optional<Finding> finding) {
    if (finding) node.advice.push_back(std::move(*finding));
  };
  const LauncherKind launcher = ranks.launcher.kind;
  // A prolog's user did not write the line for rankfit, so a step may well use only a part of the
  // job.
  if (options.cpu_policy == CpuPolicy::divide && settings->topology.empty() &&
      settings.use() != Use::prolog)
    advise(narrow_binding(node.outcome, process.inherited, launcher));
  if (settings.use() == Use::library) {
    advise(stacked_workers(node.outcome, launcher, settings->is_worker, options.cpu_policy));
  } else if (launcher == LauncherKind::slurm) {
    advise(cores_given_up(node.outcome, options.plan));
  }
  return node;
}

/// RANKFIT_PLACEMENT has the rank's placement options as they took effect, and then the other
/// options that `show` keeps in a line that it suggests.
void record_run(RunDecision& decision, const NodeOutcome& node, const PlacedProcess& process) {
  std::string line = node.options.at(decision.own);
  for (const Setting& setting : decision.settings.list()) {
    const Option& option = option_named(setting.name, setting.origin, decision.settings.use());
    // On a command line, the site's rule would override the user's OMP_NUM_THREADS.
    const bool would_gain_force = option.name == "omp-threads" && setting.origin == Origin::site;
    if (option.scope == Scope::program && !would_gain_force)
      add_item(line, ";", fmt::format("{}={}", setting.name, to_lower(trim(setting.value))));
  }
  decision.environment.variables["RANKFIT_PLACEMENT"] = std::move(line);
  record_process(decision.environment, process);
}

/// Only the node's first rank gets it.
std::vector<Finding> gather_advice(const NodeRanks& ranks, const std::vector<Finding>& own,
                                   const std::vector<Finding>& of_node) {
  const auto of_ranks = gather(*ranks.communicator, own);
  if (!of_ranks) return {};
  FindingSet merged;
  for (const std::vector<Finding>& findings : *of_ranks) {
    for (const Finding& finding : findings) merged.add(finding);
  }
  for (const Finding& finding : of_node) merged.add(finding);
  std::vector<Finding> advice = std::move(merged).sorted();
  std::erase_if(advice, [&](const Finding& finding) {
    return ranks.number != 0 && finding_kind(finding.code).is_alike_on_all_nodes;
  });
  return advice;
}

/// Where the CPUs do not suffice for a slot on each GPU, there are as many slots as fit.
NodeOutcome plan_farm(int farm_slots, RankSources& sources, const PlaceOptions& options) {
  const RankFacts task = observe_rank(0, sources, options.plan);
  if (farm_slots != automatic_farm) return place_copies(task, farm_slots, sources, options);
  std::exception_ptr first_failure;
  for (std::optional<int> slots; slots != 0;) {
    try {
      return place_copies(task, slots, sources, options);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input || options.plan.gpus_per_rank < 1) throw;
      if (!slots) {
        first_failure = std::current_exception();
        slots = task.devices.gpus.size() / options.plan.gpus_per_rank;
      }
      slots = std::max(0, *slots - 1);
    }
  }
  std::rethrow_exception(first_failure);
}

}  // namespace

RunDecision decide_run(const NodeRanks& ranks, const StartedProcess& process, RankSources& sources,
                       const Settings& given, const Defaults& defaults) {
  RunDecision decision{
      .settings = given, .own = ranks.local.rank, .reports = ranks.local.rank == 0};
  LaunchedNode node;
  const FittedDefaults fitted =
      fit_defaults(*ranks.communicator, given, defaults, [&](const Settings& settings) {
        LaunchedNode placed =
            place_with_peers(ranks, process, sources, settings, CpuPolicy::divide);
        decision.environment = agree(*ranks.communicator, [&] {
          return program_environment(placed.outcome, decision.own, process.inherited,
                                     ranks.launcher.kind, settings->environment);
        });
        node = std::move(placed);
      });
  decision.settings = given.with(fitted.kept);
  record_run(decision, node.outcome, {process.host, process.pid, ranks.local.job});
  decision.advice = gather_advice(ranks, decision.environment.findings, node.advice);
  decision.advice.insert(decision.advice.end(), fitted.notes.begin(), fitted.notes.end());
  decision.plan = std::move(node.outcome.plan);
  return decision;
}

PlacedRank place_launched(const NodeRanks& ranks, const StartedProcess& process,
                          RankSources& sources, const Settings& given, const Defaults& defaults) {
  Communicator& peers = *ranks.communicator;
  LaunchedNode node;
  const FittedDefaults fitted = fit_defaults(peers, given, defaults, [&](const Settings& settings) {
    node = place_with_peers(ranks, process, sources, settings, CpuPolicy::keep);
  });
  Plan& plan = node.outcome.plan;
  plan.findings.insert(plan.findings.end(), node.advice.begin(), node.advice.end());
  Placement own = plan.ranks.at(peers.rank());
  own.findings = findings_for(plan, own);
  for (Finding note : fitted.notes) {
    note.ranks = {own.rank};
    own.findings.push_back(std::move(note));
  }
  agree(peers, [&] {
    if (given->require_gpu) require_gpu(own);
  });

  // The node's ranks were placed under their local numbers.
  const std::vector<int> numbers = all_gather(peers, ranks.number);
  own.rank = numbers[own.rank];
  for (Finding& finding : own.findings) {
    for (int& rank : finding.ranks) rank = numbers.at(rank);
    std::ranges::sort(finding.ranks);
  }
  VisibleGpus seen = node.outcome.facts.at(peers.rank()).devices;
  return {.placement = std::move(own),
          .seen = std::move(seen),
          .gpu_variables = gpu_variables_in(process.inherited),
          .given = given.given(),
          .node = std::move(node.outcome),
          .launcher = ranks.launcher.kind};
}

RunDecision decide_in_farm(const StartedProcess& process, RankSources& sources,
                           const Settings& given, const Defaults& defaults,
                           const TakeFarmSlot& take_slot) {
  // These two say what kind of run this is, so they are never dropped. What the launcher was told
  // is for the whole farm, and not for each task.
  Settings task = given;
  Defaults droppable;
  for (const Setting& setting : defaults) {
    if (setting.name == "farm" || setting.name == "dry-run") {
      task.set(setting);
    } else if (setting.origin != Origin::launcher || setting.name != "gpus-per-rank") {
      droppable.push_back(setting);
    }
  }
  NodeOutcome farm;
  const FittedDefaults fitted = fit_defaults(task, droppable, [&](const Settings& settings) {
    const PlaceOptions options = within_holdings(process, "", sources, settings, CpuPolicy::divide);
    NodeOutcome slots = in_context(
        "--farm", [&] { return plan_farm(settings->farm_slots.value(), sources, options); });
    task_environment(slots, 0, process.inherited,
                     settings->environment);  // A default may fail only here.
    farm = std::move(slots);
  });

  RunDecision decision{.settings = task.with(fitted.kept), .reports = true};
  if (!task->dry_run) {
    decision.own = take_slot(farm_name(farm.plan, process.inherited),
                             static_cast<int>(farm.plan.ranks.size()));
  }
  decision.environment =
      task_environment(farm, decision.own, process.inherited, decision.settings->environment);
  record_run(decision, farm, {process.host, process.pid});
  decision.advice = decision.environment.findings;
  decision.advice.insert(decision.advice.end(), fitted.notes.begin(), fitted.notes.end());
  decision.plan = std::move(farm.plan);
  return decision;
}

}  // namespace rankfit
