#include "core/audit/job_report.hpp"

#include <algorithm>

#include "core/audit/finding_set.hpp"
#include "core/launch/slurm.hpp"
#include "core/options/placement_options.hpp"

namespace rankfit {
namespace {

void add_score(Score& total, const Score& node) {
  total.local_ranks += node.local_ranks;
  total.exclusive_ranks += node.exclusive_ranks;
  total.busy_gpus += node.busy_gpus;
}

std::vector<Finding> merge_findings(const JobReport& job) {
  FindingSet merged;
  for (const ShownNode& node : job.nodes) {
    for (const Finding& finding : job.layout_of(node).findings) {
      std::vector<int>& ranks = merged.ranks_of(finding);
      for (const int local_rank : finding.ranks) ranks.push_back(node.ranks[local_rank]);
    }
  }
  for (const Finding& finding : job.comparison.findings) {
    // A job may well be meant to have nodes of several kinds.
    if (finding.code == "node-alone") continue;
    std::vector<int>& ranks = merged.ranks_of(finding);
    for (const int node : finding.ranks)
      ranks.insert(ranks.end(), job.nodes[node].ranks.begin(), job.nodes[node].ranks.end());
  }
  if (job.measurement) {
    for (const Finding& finding : job.measurement->findings) merged.add(finding);
  }
  return std::move(merged).sorted();
}

}  // namespace

int JobReport::intern(NodeLayout layout) {
  const auto index = static_cast<int>(std::ranges::find(layouts, layout) - layouts.begin());
  if (index == std::ssize(layouts)) layouts.push_back(std::move(layout));
  return index;
}

JobSummary summarise(const JobReport& job) {
  JobSummary summary{.findings = merge_findings(job)};
  for (const ShownNode& node : job.nodes) {
    const NodeLayout& layout = job.layout_of(node);
    add_score(summary.now, layout.now);
    add_score(summary.best, layout.best);
    summary.gpus += layout.gpus;
    summary.assumed_modulo = summary.assumed_modulo || layout.assumed_modulo;
    for (const ShownRank& rank : layout.ranks) {
      ++summary.ranks;
      summary.threads += std::ssize(rank.threads);
      if (layout.gpus > 0) ++summary.ranks_on_gpu_nodes;
    }
  }
  return summary;
}

bool has_warning(const JobReport& job) {
  const auto warns = [](const std::vector<Finding>& findings) {
    return std::ranges::count(findings, Severity::warning, &Finding::severity) > 0;
  };
  return std::ranges::any_of(job.layouts, warns, &NodeLayout::findings) ||
         warns(job.comparison.findings) || (job.measurement && warns(job.measurement->findings));
}

void describe_launch(JobReport& job, const Launcher& launcher, const Environment& environment,
                     const std::string& command, bool has_all_ranks) {
  if (launcher.kind != LauncherKind::none) job.launcher = to_string(launcher.kind);
  if (job.nodes.size() == 1 && launcher.world_size > std::ssize(job.nodes.front().ranks) &&
      launcher.world_size != launcher.local_size) {
    job.job_ranks = launcher.world_size;
  }
  job.other_run_options = settings_in_line(lookup(environment, "RANKFIT_PLACEMENT").value_or(""));
  std::erase_if(job.other_run_options, [](const OptionSetting& setting) {
    const Option* const option = find_option(setting.name, Origin::caller, Use::run);
    return option == nullptr || option->scope != Scope::program;
  });
  // A line with the ranks of this node alone would shrink a job of unknown size.
  const bool knows_size = has_all_ranks || launcher.world_size.has_value();
  job.relaunch = {.launcher = knows_size ? launcher.kind : LauncherKind::unknown,
                  .slurm_cpus = slurm::step_cpus(environment),
                  .slurm_gpus = !slurm::step_gpus(environment).empty(),
                  .rankfit = command,
                  .program = {command, "show", "--check"}};
}

Plan plan_of(const NodeLayout& layout, const ShownNode& node) {
  Plan plan{.findings = layout.findings};
  for (const ShownRank& shown : layout.ranks) {
    Placement& rank = plan.ranks.emplace_back(shown.placement);
    rank.rank = node.ranks[rank.local_rank];
    rank.host = node.host;
  }
  for (Finding& finding : plan.findings) {
    for (int& rank : finding.ranks) rank = node.ranks[rank];
  }
  return plan;
}

}  // namespace rankfit
