#include "api/run/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "api/run/farm.hpp"
#include "api/run/node_ranks.hpp"
#include "api/run/sources.hpp"
#include "api/site/fitting.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "core/launch/launcher_advice.hpp"
#include "core/serialization.hpp"

namespace rankfit {
namespace {

/// Findings that differ only in their ranks become one. They come in rank order.
void merge_into(std::vector<Finding>& merged, const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    const auto same = std::ranges::find(merged, finding.message, &Finding::message);
    if (same == merged.end()) {
      merged.push_back(finding);
    } else if (same->ranks.back() != finding.ranks.front()) {
      same->ranks.push_back(finding.ranks.front());
    }
  }
}

/// A site may widen every job's ranks to the node, but not onto the CPUs of other jobs.
void refuse_widening_by_default(const NodeOutcome& node) {
  if (std::ranges::any_of(node.facts,
                          [](const RankFacts& rank) { return rank.process.shares_node; }))
    refuse("the job holds only a part of the node");
}

NodeRanks connect_for(const RunRequest& request) {
  RendezvousOptions rendezvous{request.overrides};
  if (request.timeout_seconds) rendezvous.timeout = std::chrono::seconds(*request.timeout_seconds);
  return connect_node_ranks(rendezvous);
}

RunDecision decide_among_ranks(const NodeRanks& ranks, const RunRequest& given,
                               const TopologySource& live, const Defaults& defaults,
                               const Environment& inherited) {
  const RunRequest request = with_defaults(given, defaults);
  const PlaceOptions options = place_options(request);
  Communicator& peers = *ranks.communicator;
  const PlacedProcess process{host_name(), ::getpid(), ranks.local.job};
  const RunSources sources =
      agree(peers, [&] { return run_sources(request, live, process, inherited); });
  NodeOutcome node = place_node(peers, *sources.machine, *sources.devices, options);

  RunDecision decision{.own = ranks.local.rank, .reports = ranks.local.rank == 0};
  EnvironmentRequest wanted = request.environment;
  wanted.warn_of_lone_rank = !request.chose_gpus;
  decision.environment = agree(peers, [&] {
    if (request.all_cpus && !given.all_cpus) refuse_widening_by_default(node);
    return program_environment(node, decision.own, inherited, ranks.launcher.kind, wanted);
  });
  decision.environment.variables["RANKFIT_PLACEMENT"] = placement_line(node, decision.own, request);
  record_process(decision.environment, process);

  if (const auto all = gather(peers, decision.environment.findings)) {
    for (const std::vector<Finding>& findings : *all) merge_into(decision.advice, findings);
    if (options.cpu_policy == CpuPolicy::divide && request.topology.empty()) {
      if (auto finding = narrow_binding(node, inherited, ranks.launcher.kind)) {
        decision.advice.push_back(std::move(*finding));
      }
    }
  }
  // These would be the same on every node, so only the job's first gives them.
  if (ranks.launcher.world_rank.value_or(0) != 0 && !request.overrides.local_rank) {
    std::erase_if(decision.advice, [](const Finding& finding) {
      return finding.code == "launcher-narrow" || finding.code == "lone-rank" ||
             finding.code == "omp-one-thread";
    });
  }
  decision.plan = std::move(node.plan);
  return decision;
}

}  // namespace

RunDecision decide_run(const RunRequest& request, const TopologySource& live,
                       const Defaults& defaults) {
  const Environment inherited = process_environment();
  const RunRequest whole = with_defaults(request, defaults);
  if (whole.farm_slots) return decide_in_farm(request, live, defaults, inherited);
  const NodeRanks ranks = connect_for(whole);
  RunDecision decision;
  FittedDefaults fitted = fit_defaults(*ranks.communicator, defaults, [&](const Defaults& some) {
    decision = decide_among_ranks(ranks, request, live, some, inherited);
  });
  decision.defaults = std::move(fitted.kept);
  decision.advice.insert(decision.advice.end(), fitted.notes.begin(), fitted.notes.end());
  return decision;
}

std::vector<Finding> apply_run(const RunRequest& request, const RunDecision& decision) {
  const Placement& placement = decision.plan.ranks.at(decision.own);
  std::vector<Finding> findings = apply(placement, {!request.keep_cpus, request.memory}).findings;
  change_environment(decision.environment);
  return findings;
}

void change_environment(const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes.variables) {
    const int status = value ? ::setenv(name.c_str(), value->c_str(), 1) : ::unsetenv(name.c_str());
    if (status != 0) fail(ErrorKind::system, "cannot set {}", name);
  }
}

}  // namespace rankfit
