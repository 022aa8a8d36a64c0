#include "cli/show/job_report.hpp"

#include <algorithm>
#include <tuple>

namespace rankfit::cli {
namespace {

void add_score(Score& total, const Score& node) {
  total.local_ranks += node.local_ranks;
  total.exclusive_ranks += node.exclusive_ranks;
  total.busy_gpus += node.busy_gpus;
}

std::vector<JobFinding> merge_findings(const JobReport& job) {
  std::vector<JobFinding> merged;
  std::map<std::tuple<std::string_view, Severity, std::string_view>, std::size_t> position;
  for (const ShownNode& node : job.nodes) {
    for (const Finding& finding : job.layout_of(node).findings) {
      const auto [entry, is_new] =
          position.try_emplace({finding.code, finding.severity, finding.message}, merged.size());
      if (is_new) merged.push_back({{finding.code, finding.severity, {}, finding.message}});
      JobFinding& same = merged[entry->second];
      same.hosts.push_back(node.host);
      for (const int local_rank : finding.ranks) {
        same.finding.ranks.push_back(node.ranks[local_rank]);
      }
    }
  }
  for (JobFinding& entry : merged) std::ranges::sort(entry.finding.ranks);
  std::ranges::stable_sort(merged, std::greater{},
                           [](const JobFinding& entry) { return entry.finding.severity; });
  return merged;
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

std::vector<std::string> remedy_for(const JobReport& job) {
  Relaunch relaunch = job.relaunch;
  relaunch.gpus_per_rank = fewest_driven_gpus(job);
  for (const ShownNode& node : job.nodes) {
    const NodeLayout& layout = job.layout_of(node);
    relaunch.nodes.push_back(
        {node.host, static_cast<int>(node.ranks.size()), layout.cores, layout.cpus, layout.gpus});
  }
  std::vector<Finding> findings;
  for (const NodeLayout& layout : job.layouts) {
    findings.insert(findings.end(), layout.findings.begin(), layout.findings.end());
  }
  return remedy(relaunch, findings);
}

}  // namespace

int JobReport::intern(NodeLayout layout) {
  const auto index = static_cast<int>(std::ranges::find(layouts, layout) - layouts.begin());
  if (index == std::ssize(layouts)) layouts.push_back(std::move(layout));
  return index;
}

JobSummary summarise(const JobReport& job) {
  JobSummary summary{.findings = merge_findings(job), .remedy = remedy_for(job)};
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
