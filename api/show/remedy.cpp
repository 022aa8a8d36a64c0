#include "api/show/remedy.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

bool warns_of(std::span<const Finding> findings, std::string_view code) {
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.severity == Severity::warning && finding.code == code;
  });
}

bool any_node_has(const JobReport& job, CpuPolicy policy) {
  return std::ranges::count(job.layouts, policy, &NodeLayout::cpu_policy) > 0;
}

/// What fixes the warnings that the placement alone does not, and the options of `run` that the job
/// had already.
std::vector<OptionSetting> settings_beyond_placement(const JobReport& job,
                                                     std::span<const Finding> findings) {
  std::vector<OptionSetting> settings = job.other_run_options;
  const auto setting = [&](const std::string& name) -> std::string& {
    const auto found = std::ranges::find(settings, name, &OptionSetting::name);
    return found != settings.end() ? found->value
                                   : settings.emplace_back(OptionSetting{name}).value;
  };
  if (warns_of(findings, "memory-remote")) setting("mem") = "local";
  if (warns_of(findings, "nic-remote") || warns_of(findings, "gpu-nic-remote"))
    setting("set") = setting("set").find("omp") == std::string::npos ? "ucx,ofi" : "omp,ucx,ofi";
  return settings;
}

std::vector<RunOptions> options_by_ranks(const JobReport& job, std::span<const Finding> findings) {
  const bool oversubscribes = std::ranges::any_of(job.layouts, &NodeLayout::oversubscribes);
  const std::vector<OptionSetting> beyond = settings_beyond_placement(job, findings);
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
void add_unseen_nodes(std::vector<NodeShare>& nodes, int job_ranks) {
  NodeShare other = nodes.front();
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

Remedy remedy_for(const JobReport& job, std::span<const Finding> findings) {
  if (!has_warning(job)) return {};
  Remedy remedy{.by_ranks = options_by_ranks(job, findings),
                .keeps_cpus = any_node_has(job, CpuPolicy::keep)};
  if (remedy.by_ranks.size() > 1 || remedy.keeps_cpus) return remedy;

  Relaunch relaunch = job.relaunch;
  relaunch.run_options = remedy.by_ranks.front().flags;
  relaunch.shares_node = any_node_has(job, CpuPolicy::divide);
  if (warns_of(findings, "threads-stacked"))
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
