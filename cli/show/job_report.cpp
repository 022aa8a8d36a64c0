#include "cli/show/job_report.hpp"

#include <algorithm>

#include "core/findings.hpp"

namespace rankfit::cli {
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
  return std::move(merged).sorted();
}

int fewest_driven_gpus(const JobReport& job) {
  std::optional<int> fewest;
  for (const NodeLayout& layout : job.layouts) {
    for (const ShownRank& rank : layout.ranks) {
      const auto driven = static_cast<int>(std::ranges::count(rank.gpus, true, &ShownGpu::driven));
      if (driven > 0) fewest = std::min(driven, fewest.value_or(driven));
    }
  }
  return fewest.value_or(1);
}

std::vector<std::string> remedy_for(const JobReport& job, const std::vector<Finding>& findings) {
  Relaunch relaunch = job.relaunch;
  if (!has_warning(job)) return {};
  const auto warns = [&](std::string_view code) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
      return finding.severity == Severity::warning && finding.code == code;
    });
  };
  std::vector<std::string>& options = relaunch.run_options = {"--cpus all"};
  if (const int gpus = fewest_driven_gpus(job); gpus > 1)
    options.push_back("--gpus-per-rank " + std::to_string(gpus));
  if (std::ranges::any_of(job.layouts, [](const NodeLayout& layout) {
        return std::ssize(layout.ranks) > layout.cpus;
      }))
    options.emplace_back("--oversubscribe");
  if (warns("memory-remote")) options.emplace_back("--mem local");
  if (warns("nic-remote") || warns("gpu-nic-remote")) options.emplace_back("--set ucx,ofi");
  if (warns("threads-stacked")) relaunch.variables = {"OMP_PLACES=threads", "OMP_PROC_BIND=spread"};
  for (const ShownNode& node : job.nodes) {
    const NodeLayout& layout = job.layout_of(node);
    relaunch.nodes.push_back(
        {node.host, static_cast<int>(node.ranks.size()), layout.cores, layout.cpus, layout.gpus});
  }
  return launch_line(relaunch);
}

}  // namespace

int JobReport::intern(NodeLayout layout) {
  const auto index = static_cast<int>(std::ranges::find(layouts, layout) - layouts.begin());
  if (index == std::ssize(layouts)) layouts.push_back(std::move(layout));
  return index;
}

JobSummary summarise(const JobReport& job) {
  JobSummary summary{.findings = merge_findings(job)};
  summary.remedy = remedy_for(job, summary.findings);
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
  return std::ranges::any_of(job.layouts, [](const NodeLayout& layout) {
    return std::ranges::count(layout.findings, Severity::warning, &Finding::severity) > 0;
  });
}

std::string remedy_line(const JobSummary& summary) {
  std::string line;
  for (const std::string& piece : summary.remedy) line += (line.empty() ? "" : " ") + piece;
  return line;
}

}  // namespace rankfit::cli
