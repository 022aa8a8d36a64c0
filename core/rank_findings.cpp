#include "core/rank_findings.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {

std::vector<Finding> findings_for(const Plan& plan, const Placement& rank) {
  std::vector<Finding> findings;
  for (const Finding& finding : plan.findings) {
    const bool concerns_it = finding.ranks.empty()
                                 ? rank.rank == plan.ranks.front().rank
                                 : std::ranges::binary_search(finding.ranks, rank.rank);
    if (!concerns_it) continue;
    // A long list in every rank's copy would take memory by the square of the node's ranks.
    const bool is_short = std::ssize(finding.ranks) <= limits::ranks_in_own_finding;
    findings.push_back({finding.code, finding.severity,
                        is_short ? finding.ranks : std::vector{rank.rank}, finding.message,
                        finding.advice});
  }
  return findings;
}

void require_gpu(const Placement& placement) {
  if (!placement.gpus.empty()) return;
  const auto why = std::ranges::find(placement.findings, "gpu-none", &Finding::code);
  fail(ErrorKind::device, "a GPU is required, but {}",
       why == placement.findings.end() ? "none was asked for" : why->message);
}

void log_finding(int rank, const Finding& finding, const LogCallback& log) {
  log(finding.severity,
      printable(fmt::format("rank {}: {}: {}", rank, finding.code, finding.message)));
}

void log_placement(const Placement& rank, const LogCallback& log) {
  std::string line =
      fmt::format("rank {} on {}: CPUs {}", rank.rank, rank.host, to_string(rank.cpus));
  Severity severity = Severity::note;
  for (const PlacedGpu& gpu : rank.gpus) {
    line += fmt::format(", GPU {} (ordinal {}, {})", to_string(gpu.id), gpu.ordinal,
                        to_string(gpu.distance));
    if (gpu.distance == Distance::package || gpu.distance == Distance::remote)
      severity = Severity::warning;
  }
  for (const PlacedNic& nic : rank.nics)
    line += fmt::format(", NIC {} ({})", nic.name, to_string(nic.path));
  log(severity, printable(line));
  for (const Finding& finding : rank.findings) log_finding(rank.rank, finding, log);
}

}  // namespace rankfit
