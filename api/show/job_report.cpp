#include "api/show/job_report.hpp"

#include <algorithm>

#include "formats/svg/machine_svg.hpp"
#include "core/audit/finding_set.hpp"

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
  return std::ranges::any_of(job.layouts, [](const NodeLayout& layout) {
    return std::ranges::count(layout.findings, Severity::warning, &Finding::severity) > 0;
  });
}

std::string draw_node(const Topology& topology, const NodeLayout& layout, const ShownNode& node) {
  std::vector<Placement> ranks;
  for (int local_rank = 0; const ShownRank& rank : layout.ranks) {
    ranks.push_back(to_placement(rank, node.ranks[local_rank], node.host, local_rank));
    ++local_rank;
  }
  std::vector<Finding> findings = layout.findings;
  for (Finding& finding : findings) {
    for (int& rank : finding.ranks) rank = node.ranks[rank];
  }
  return machine_svg(topology, ranks, {layout.reserved, findings});
}

}  // namespace rankfit
