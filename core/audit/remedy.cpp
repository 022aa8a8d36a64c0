#include "core/audit/remedy.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "core/audit/nics_in_use.hpp"
#include "core/launch/nic_variables.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

/// The advice for the job's warnings that does no harm on any of its nodes.
EnumSet<Advice> advice_for(const JobReport& job, std::span<const Finding> findings) {
  EnumSet<Advice> advice;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::warning)
      advice = advice | finding_kind(finding.code).in_audit;
  }
  for (const NodeLayout& layout : job.layouts) advice = advice & layout.harmless;
  return advice;
}

/// Whether a transport can be steered to every rank's NICs. If so, the variables that it takes are
/// removed from `variables`.
bool can_steer(void (*steer)(EnvironmentChanges&, const Placement&, OptionStyle),
               const std::vector<Placement>& ranks, std::set<std::string>& variables) {
  std::set<std::string> replaced;
  for (const Placement& rank : ranks) {
    EnvironmentChanges changes;
    steer(changes, rank, OptionStyle::flags);
    if (std::ranges::count(changes.findings, Severity::warning, &Finding::severity) > 0)
      return false;
    for (const auto& variable : changes.variables) replaced.insert(variable.first);
  }
  for (const std::string& name : replaced) variables.erase(name);
  return true;
}

bool any_node_has(const JobReport& job, CpuPolicy policy) {
  return std::ranges::count(job.layouts, policy, &NodeLayout::cpu_policy) > 0;
}

/// What fixes the warnings that the placement alone does not, and the options of `run` that the job
/// had already.
std::vector<OptionSetting> settings_beyond_placement(const JobReport& job, EnumSet<Advice> advice) {
  std::vector<OptionSetting> settings = job.other_run_options;
  const auto setting = [&](const std::string& name) -> std::string& {
    const auto found = std::ranges::find(settings, name, &OptionSetting::name);
    return found != settings.end() ? found->value
                                   : settings.emplace_back(OptionSetting{name}).value;
  };
  if (advice.has(Advice::thread_count)) setting("omp-threads") = "cores";
  if (advice.has(Advice::local_memory)) setting("mem") = "local";
  for (const auto& [piece, group] :
       {std::pair(Advice::set_ucx, "ucx"), std::pair(Advice::set_ofi, "ofi")}) {
    if (advice.has(piece) && setting("set").find(group) == std::string::npos)
      add_item(setting("set"), ",", group);
  }
  return settings;
}

std::vector<RunOptions> options_by_ranks(const JobReport& job, EnumSet<Advice> advice) {
  const bool oversubscribes = std::ranges::any_of(job.layouts, &NodeLayout::oversubscribes);
  const std::vector<OptionSetting> beyond = settings_beyond_placement(job, advice);
  const auto flags_for = [&](const std::string& line) {
    PlanOptions options = options_from_line(line);
    options.oversubscribe = oversubscribes;
    std::vector<OptionSetting> settings = settings_of(options);
    if (any_node_has(job, CpuPolicy::keep)) {
      settings.insert(settings.begin(), {"keep-cpus", "true"});
    } else if (!options.cpus && !any_node_has(job, CpuPolicy::divide)) {
      settings.insert(settings.begin(), {"cpus", "all"});
    }
    settings.insert(settings.end(), beyond.begin(), beyond.end());
    return as_flags(settings);
  };

  std::vector<RunOptions> groups;
  std::map<std::string_view, std::size_t> group_of;
  for (const ShownNode& node : job.nodes) {
    for (std::size_t local = 0; local < node.ranks.size(); ++local) {
      const std::string& line = job.layout_of(node).ranks[local].options;
      const auto [entry, is_new] = group_of.try_emplace(line, groups.size());
      if (is_new) groups.push_back({{}, flags_for(line)});
      groups[entry->second].ranks.push_back(node.ranks[local]);
    }
  }
  for (RunOptions& group : groups) std::ranges::sort(group.ranks);
  return groups;
}

/// A report of one node takes the job's other nodes to be like it. Their names are not known.
void add_unseen_nodes(std::vector<RelaunchedNode>& nodes, int job_ranks) {
  RelaunchedNode other = nodes.front();
  other.host.clear();
  for (int left = job_ranks - other.ranks; left > 0; left -= other.ranks) {
    other.ranks = std::min(other.ranks, left);
    nodes.push_back(other);
  }
}

}  // namespace

std::string Remedy::one_line() const {
  std::string text;
  for (const std::string& piece : line) add_item(text, " ", piece);
  return text;
}

void try_remedies(NodeLayout& layout, const std::vector<RankReport>& ranks,
                  const std::vector<Placement>& reference) {
  layout.harmless = {Advice::spread_threads, Advice::thread_count};
  const auto may_use_own_memory = [&](const Placement& rank) {
    const std::vector<int>& allowed = ranks[rank.local_rank].state.allowed_memory;
    return !rank.memory_nodes.empty() &&
           (allowed.empty() || std::ranges::includes(allowed, rank.memory_nodes));
  };
  if (std::ranges::all_of(reference, may_use_own_memory))
    layout.harmless = layout.harmless | EnumSet{Advice::local_memory};

  for (const Finding& finding : layout.findings) {
    if (finding.severity != Severity::warning ||
        !finding_kind(finding.code).in_audit.has(Advice::set_ucx))
      continue;
    for (const int local : finding.ranks) {
      if (is_nic_variable(ranks[local].nic_source))
        layout.nic_variables.insert(ranks[local].nic_source);
    }
  }
  if (can_steer(steer_ucx, reference, layout.nic_variables))
    layout.harmless = layout.harmless | EnumSet{Advice::set_ucx};
  if (can_steer(steer_ofi, reference, layout.nic_variables))
    layout.harmless = layout.harmless | EnumSet{Advice::set_ofi};
}

Remedy remedy_for(const JobReport& job, std::span<const Finding> findings) {
  const auto is_of_placement = [](const Finding& finding) {
    return finding.severity == Severity::warning &&
           finding_kind(finding.code).warns_in.has(Stage::observed);
  };
  if (std::ranges::none_of(findings, is_of_placement)) return {};
  const EnumSet<Advice> advice = advice_for(job, findings);
  Remedy remedy{.by_ranks = options_by_ranks(job, advice),
                .keeps_cpus = any_node_has(job, CpuPolicy::keep)};
  if (remedy.by_ranks.size() > 1 || remedy.keeps_cpus) return remedy;

  Relaunch relaunch = job.relaunch;
  relaunch.run_options = remedy.by_ranks.front().flags;
  relaunch.shares_node = any_node_has(job, CpuPolicy::divide);
  std::set<std::string> unset;
  for (const NodeLayout& layout : job.layouts)
    unset.insert(layout.nic_variables.begin(), layout.nic_variables.end());
  relaunch.unset.assign(unset.begin(), unset.end());
  if (advice.has(Advice::spread_threads))
    relaunch.variables = {"OMP_PLACES=threads", "OMP_PROC_BIND=spread"};
  for (const ShownNode& node : job.nodes) {
    const NodeLayout& layout = job.layout_of(node);
    relaunch.nodes.push_back(
        {node.host, static_cast<int>(node.ranks.size()), layout.cores, layout.cpus, layout.gpus});
  }
  add_unseen_nodes(relaunch.nodes, job.job_ranks.value_or(0));
  remedy.line = launch_line(relaunch);
  return remedy;
}

}  // namespace rankfit
