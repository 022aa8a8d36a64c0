#include "core/node/decide.hpp"

#include <array>

#include "base/fail.hpp"
#include "core/findings.hpp"
#include "core/node/describe.hpp"
#include "core/node/divide.hpp"
#include "core/node/gpu_pick.hpp"
#include "core/node/hand_out.hpp"
#include "core/node/pattern/mapper.hpp"
#include "core/node/pool.hpp"

namespace rankfit {
namespace {

std::vector<Seat> kept_seats(const Topology& topology, const NodeGpus& node,
                             std::span<const RankFacts> ranks, const PlanOptions& options) {
  const std::array<std::pair<bool, const char*>, 7> cpu_options{
      {{options.cpus.has_value(), "--cpus"},
       {!options.reserve.empty(), "--reserve"},
       {options.cores_per_rank.has_value(), "--cores-per-rank"},
       {options.no_smt, "--no-smt"},
       {!options.map_by.empty(), "--map-by"},
       {!options.rank_by.empty(), "--rank-by"},
       {!options.bind_to.empty(), "--bind-to"}}};
  for (const auto& [given, name] : cpu_options) {
    if (given)
      refuse(
          "{} does not apply while the ranks keep their CPUs; have them divided (simulate "
          "--divide, or run without --keep-cpus)",
          name);
  }
  std::vector<Seat> seats;
  seats.reserve(ranks.size());
  for (const RankFacts& rank : ranks) seats.push_back({rank.process.cpus});
  pick_gpus(topology, node, options.gpus_per_rank, seats);
  return seats;
}

CpuSet offered_cpus(const Topology& topology, std::span<const RankFacts> ranks, CpuPolicy policy) {
  CpuSet offered;
  for (const RankFacts& rank : ranks)
    offered |= permitted(policy == CpuPolicy::widen ? topology.cpus() : rank.process.cpus, rank);
  return offered;
}

std::vector<Seat> planned_seats(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                                std::span<const RankFacts> ranks, const Mapping& mapping,
                                const PlanOptions& options) {
  if (mapping.rank_by == Level::node)
    refuse("--rank-by node is the launcher's to do: running ranks cannot change nodes");
  const int count = static_cast<int>(ranks.size());
  std::vector<Seat> seats;
  if (mapping.pattern.limits.empty()) {
    seats = divide(topology, node, pool, ranks, options);
    rebind_and_renumber(topology, pool, mapping, options.oversubscribe, seats);
  } else {
    const PatternMapper mapper(topology, node, pool, mapping, options);
    if (mapper.ranks() < count)
      refuse("--map-by: the pattern has room for {} of the node's {} ranks", mapper.ranks(), count);
    seats = mapper.seats(count);
  }
  for (int local = 0; local < count && mapping.bind_to == Level::none; ++local)
    seats[local].cpus = permitted(pool, ranks[local]);
  if (auto handed = hand_out(node, ranks, seats)) return std::move(*handed);

  pick_gpus(topology, node, options.gpus_per_rank, seats);
  for (int local = 0; local < count; ++local) {
    if (suits(seats[local], node, ranks, local)) continue;
    refuse(
        "--map-by, --rank-by or --bind-to would give rank {} CPUs outside its cpuset; without them "
        "each rank's limits are kept",
        ranks[local].rank);
  }
  return seats;
}

}  // namespace

Plan decide(const Topology& topology, std::span<const RankFacts> ranks, CpuPolicy policy,
            const PlanOptions& options) {
  if (ranks.empty()) return {};
  const Mapping mapping = parse_mapping(options);
  const NodeGpus node = gpus_seen_by(topology, ranks, options);
  const bool planned = policy != CpuPolicy::keep;
  const CpuSet pool =
      planned ? usable_cpus(topology, offered_cpus(topology, ranks, policy), options) : CpuSet();
  const std::vector<Seat> seats = planned
                                      ? planned_seats(topology, node, pool, ranks, mapping, options)
                                      : kept_seats(topology, node, ranks, options);

  Plan plan = describe(topology, node, seats, options, planned);
  for (std::size_t local = 0; local < ranks.size(); ++local) {
    plan.ranks[local].rank = ranks[local].rank;
    plan.ranks[local].host = ranks[local].process.host;
  }
  if (planned) {
    explain_plan(topology, node, pool, options, seats, plan);
  } else {
    explain_pick(node, seats, plan);
  }
  explain_observations(ranks, options, plan);
  return plan;
}

}  // namespace rankfit
