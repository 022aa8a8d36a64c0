#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

Score score_of(const Topology& topology, const std::vector<Placement>& ranks) {
  std::set<GpuKey> busy;
  for (const Placement& rank : ranks) {
    for (const PlacedGpu& gpu : rank.gpus) busy.insert(key_of(gpu));
  }
  return {.local_ranks = static_cast<int>(std::ranges::count_if(ranks, is_local_to_gpus)),
          .exclusive_ranks = static_cast<int>(ranks.size() - sharing_cores(topology, ranks).size()),
          .busy_gpus = static_cast<int>(busy.size())};
}

}  // namespace

void Verdicts::add(std::string_view code, const LocalRanks& ranks, bool avoidable,
                   const std::string& message) {
  if (ranks.empty()) return;
  const Severity severity = avoidable ? Severity::warning : Severity::note;
  std::vector<int>& named = findings_.ranks_of({std::string(code), severity, {}, message});
  named.insert(named.end(), ranks.begin(), ranks.end());
}

std::vector<Finding> Verdicts::finish(std::span<const RankState> ranks) && {
  std::vector<Finding> findings = std::move(findings_).sorted();
  for (Finding& finding : findings) {
    std::set<int> numbers;
    for (const int local_rank : finding.ranks) numbers.insert(ranks[local_rank].rank);
    finding.ranks.assign(numbers.begin(), numbers.end());
  }
  return findings;
}

Audit audit(const Topology& topology, std::span<const RankState> ranks,
            const AuditOptions& options) {
  if (ranks.empty()) return {};
  if (topology.cpus().empty())
    refuse("the machine's description lists no CPUs, so no binding can be judged");
  for (const RankState& rank : ranks) {
    if (rank.process.cpus.intersects(topology.cpus())) continue;
    refuse("rank {} holds the CPUs {}, and the machine has none of them", rank.rank,
           in_quotes(to_string(rank.process.cpus)));
  }
  Standing standing = find_standing(topology, ranks);
  Verdicts verdicts;
  check_cpus(standing, verdicts);
  check_memory(standing, verdicts);
  check_gpus(standing, verdicts);
  if (options.several_nodes) check_nics(standing, verdicts);
  check_links(standing, options.several_nodes, verdicts);

  // The plan may give up one score for another; what the job has now is reachable too.
  const Score now = score_of(topology, standing.now);
  const Score planned = score_of(topology, standing.best);
  return {.plan = {std::move(standing.now), std::move(verdicts).finish(ranks)},
          .now = now,
          .best = {std::max(now.local_ranks, planned.local_ranks),
                   std::max(now.exclusive_ranks, planned.exclusive_ranks),
                   std::max(now.busy_gpus, planned.busy_gpus)},
          .assumed_modulo = standing.assumed_modulo};
}

}  // namespace rankfit
