#include "core/audit/audit.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/finding_set.hpp"
#include "core/audit/reference.hpp"
#include "core/node/cpu_time.hpp"

namespace rankfit {
namespace {

void require_known_cpus(const Topology& topology, std::span<const RankState> ranks) {
  if (topology.cpus().empty())
    refuse("the machine's description lists no CPUs, so no binding can be judged");
  for (const RankState& rank : ranks) {
    if (rank.process.cpus.intersects(topology.cpus())) continue;
    refuse("rank {} holds the CPUs {}, and the machine has none of them", rank.rank,
           in_quotes(to_string(rank.process.cpus)));
  }
}

Score score_of(const Topology& topology, std::span<const Placement> ranks) {
  return {.local_ranks = static_cast<int>(std::ranges::count_if(ranks, is_local_to_gpus)),
          .exclusive_ranks = static_cast<int>(ranks.size() - sharing_cores(topology, ranks).size()),
          .busy_gpus = static_cast<int>(gpu_loads(ranks).size())};
}

/// The same programs, running where `placed` says: with the threads that their quota allows spread
/// over their CPUs, their memory beside those, and on the NICs that they were given.
std::vector<RankState> moved_to(std::span<const Placement> placed,
                                std::span<const RankState> states) {
  std::vector<RankState> moved(states.size());
  for (const Placement& rank : placed) {
    RankState& state = moved[rank.local_rank];
    const auto threads = static_cast<int>(states[rank.local_rank].threads.size());
    state.threads.assign(std::min(threads, rank.thread_limit.value_or(threads)), rank.cpus);
    state.allowed_memory = states[rank.local_rank].allowed_memory;
    for (const PlacedNic& nic : rank.nics) state.nics.push_back(nic.name);
  }
  return moved;
}

std::vector<Finding> findings_of(const Faults& now, const Faults& best,
                                 std::span<const RankState> ranks) {
  FindingSet findings;
  for (const Fault& fault : now.all()) {
    Finding finding{
        std::string(fault.code->code), severity_in_audit(fault, now, best), {}, fault.message};
    if (fault.code == "uneven-cores" && finding.severity == Severity::warning)
      finding.message += fmt::format("; every rank can have {}", -best.extent(fault.code).first);
    std::vector<int>& named = findings.ranks_of(finding);
    for (const int local : fault.ranks) named.push_back(ranks[local].rank);
  }
  return std::move(findings).sorted();
}

}  // namespace

Audit audit(const Topology& topology, std::span<const RankState> ranks,
            const AuditOptions& options) {
  return audit_node(topology, ranks, options, nullptr).audit;
}

NodeAudit audit_node(const Topology& topology, std::span<const RankState> ranks,
                     const AuditOptions& options, const NodeActivity* activity) {
  if (ranks.empty()) return {};
  require_known_cpus(topology, ranks);
  ObservedNode node = observe_node(topology, ranks, options);
  auto [request, decision] = decide_again(node, ranks, options);
  const bool is_as_planned =
      request.policy != CpuPolicy::keep && places_alike(decision.ranks, node.ranks);
  if (is_as_planned) {
    measure_from_farthest(topology, node.ranks);
  } else {
    measure_from_nearest(topology, decision.ranks);
  }

  const CpuSet pool = decision.pool.empty() ? node.reach : decision.pool;
  const bool shares_cpus = shares_cpus_with_strangers(request);
  const Faults now = check({node.request, node.ranks, node.gpus, pool, Stage::observed, ranks,
                            options.several_nodes, is_as_planned, shares_cpus, activity});
  const Faults best =
      check({request, decision.ranks, node.gpus, pool, Stage::observed,
             moved_to(decision.ranks, ranks), options.several_nodes, is_as_planned, shares_cpus});

  Audit result{.now = score_of(topology, node.ranks),
               .assumed_modulo = node.assumed_modulo,
               .cpu_policy = request.policy};
  // The decision may give up one score for another; what the job has now is reachable too.
  const Score decided = score_of(topology, decision.ranks);
  result.best = {std::max(result.now.local_ranks, decided.local_ranks),
                 std::max(result.now.exclusive_ranks, decided.exclusive_ranks),
                 std::max(result.now.busy_gpus, decided.busy_gpus)};
  if (!node.named_gpus.empty()) request.options.gpus = node.named_gpus;
  for (const RankFacts& rank : request.ranks.entries()) {
    const bool sees_gpus = !ranks[result.options.size()].devices.gpus.empty();
    result.options.push_back(with_request(request.options, rank.request));
    // Where no rank sees a GPU, none has to be told to do without.
    if (node.gpus.empty() && !sees_gpus) result.options.back().gpus_per_rank = 1;
  }
  result.plan = {std::move(node.ranks), findings_of(now, best, ranks)};
  return {std::move(result), std::move(decision.ranks)};
}

}  // namespace rankfit
