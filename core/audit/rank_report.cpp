#include "core/audit/rank_report.hpp"

#include <algorithm>
#include <rankfit/error.hpp>
#include <utility>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/audit/nics_in_use.hpp"
#include "core/launch/nesting.hpp"
#include "core/node/decide.hpp"
#include "core/options/fitting.hpp"
#include "core/options/placement_options.hpp"
#include "topology/read_once.hpp"

namespace rankfit {
namespace {

/// `settings` has what all the ranks have, but for what they say themselves.
PlanOptions options_of_rank(const RankReport& rank, Settings settings, bool as_placed) {
  for (const auto& [name, value] :
       settings_in_line(as_placed ? rank.placed_with.value_or("") : "")) {
    if (find_placement_option(name) != nullptr) settings.set({name, value, Origin::launcher});
  }
  settings.set(rank.asked);
  return settings->placement;
}

std::vector<RankState> states_of(const std::vector<RankReport>& ranks, const Settings& common,
                                 bool as_placed) {
  std::vector<RankState> states;
  states.reserve(ranks.size());
  for (const RankReport* last = nullptr; const RankReport& rank : ranks) {
    const bool asks_alike =
        last != nullptr && rank.asked == last->asked && rank.placed_with == last->placed_with;
    auto options = asks_alike ? states.back().options : options_of_rank(rank, common, as_placed);
    states.emplace_back(rank.state).options = std::move(options);
    last = &rank;
  }
  return states;
}

bool is_placed_by_run(const RankReport& rank) { return rank.placed_with.has_value(); }

}  // namespace

std::vector<OptionSetting> placement_given(const Settings& settings) {
  std::vector<OptionSetting> given;
  for (const Option& option : placement_options()) {
    if (settings.origin_of(option.name) == Origin::caller)
      given.push_back({std::string(option.name), option.field.get(settings->placement)});
  }
  return given;
}

void read_environment(RankReport& report, const Environment& environment,
                      std::string_view written_by_mpi_init) {
  NicsInUse nics = nics_in_use(written_by_mpi_init, environment);
  report.state.nics = std::move(nics.names);
  report.nic_source = std::move(nics.source);
  report.placed_with = lookup(environment, "RANKFIT_PLACEMENT");
  report.state.gpus = gpus_from_run(environment).value_or(std::vector<GpuId>());
}

void use_gpus(RankReport& report, const std::vector<int>& ordinals) {
  const std::vector<VisibleGpu>& visible = report.state.devices.gpus;
  report.state.gpus.clear();
  for (const int ordinal : ordinals) {
    if (ordinal < 0 || ordinal >= std::ssize(visible))
      refuse("there is no GPU with ordinal {}; this process sees {}", ordinal,
             counted(visible.size(), "GPU"));
    report.state.gpus.push_back(visible[ordinal].id);
  }
  report.asked.push_back({"gpus-per-rank", std::to_string(ordinals.size())});
}

Topology topology_to_audit(const TopologySource& source, const std::vector<RankReport>& ranks,
                           const AuditRequest& request) {
  const MachineReadOnce machine(source);
  const Settings none(request.given.use());
  const Settings common = none.with(request.defaults.for_node(
      {ranks.front().state.process.host, [&] { return machine.topology(); }}, none));
  // Started again, a rank could choose among more GPUs than it sees now.
  const bool needs_links = std::ranges::any_of(ranks, [&](const RankReport& rank) {
    try {
      return links_matter(options_of_rank(rank, common, true).gpus_per_rank, limits::devices);
    } catch (const Error&) {
      return false;
    }
  });
  return needs_links ? machine.topology_with_links() : machine.topology();
}

NodeAudit audit_reports(const Topology& topology, const std::vector<RankReport>& ranks,
                        const AuditRequest& request) {
  const Settings none(request.given.use());
  const AuditOptions options{request.several_nodes, none->placement,
                             request.launcher == LauncherKind::slurm};
  NodeActivity activity{.scheduler_gpus = request.scheduler_gpus,
                        .neighbours = request.neighbours,
                        .warns_of_waste = request.given->waste};
  for (const RankReport& rank : ranks) {
    if (rank.process) activity.ranks.push_back(&*rank.process);
  }
  NodeAudit result;
  const auto audit_with = [&](const Settings& common, bool as_placed) {
    result = audit_node(topology, states_of(ranks, common, as_placed), options,
                        activity.ranks.empty() ? nullptr : &activity);
  };

  if (std::ranges::any_of(ranks, is_placed_by_run)) {
    try {
      audit_with(none, true);
    } catch (const Error&) {
      // The options are those of an outer run, which placed a launcher and not these ranks.
      audit_with(none, false);
    }
    return result;
  }
  const Defaults defaults =
      request.defaults.for_node({ranks.front().state.process.host, [&] { return topology; }}, none);
  const FittedDefaults fitted =
      fit_defaults(none, defaults, [&](const Settings& common) { audit_with(common, false); });
  std::vector<Finding>& findings = result.audit.plan.findings;
  findings.insert(findings.end(), fitted.notes.begin(), fitted.notes.end());
  return result;
}

}  // namespace rankfit
