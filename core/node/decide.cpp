#include "core/node/decide.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "core/node/cpu_time.hpp"
#include "core/node/cpus/divide.hpp"
#include "core/node/cpus/pool.hpp"
#include "core/node/describe.hpp"
#include "core/node/gpus/gpu_pick.hpp"
#include "core/node/pattern/mapper.hpp"
#include "core/node/permute.hpp"
#include "core/options/placement_options.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

void refuse_cpu_options(const NodeRequest& request) {
  PlanOptions options = with_request(request.options, {});
  for (const RankFacts& rank : request.ranks.entries()) {
    if (rank.request.cores) options.cores_per_rank = rank.request.cores;
  }
  for (const Option& option : placement_options()) {
    if (!option.chooses_cpus || option.field.get(options).empty()) continue;
    refuse("{} does not apply while the ranks keep their CPUs; use {}",
           spell(options.style, option.name), spell_policy(options.style, CpuPolicy::divide));
  }
}

std::vector<Binding> kept_bindings(const NodeRequest& request, const NodeGpus& gpus) {
  std::vector<Binding> bindings(request.ranks.size());
  for (int local = 0; local < request.ranks.size(); ++local)
    bindings[local].cpus = request.ranks[local].process.cpus;
  pick_gpus(request.topology, gpus, bindings);
  return bindings;
}

/// A pattern or a level to bind to gives all ranks the same, so it takes one number of cores.
Mapping mapping_for(const NodeRequest& request) {
  const PlanOptions& options = request.options;
  const std::span<const RankFacts> entries = request.ranks.entries();
  const auto differs = [&](const RankFacts& rank) {
    return rank.request.cores != entries.front().request.cores;
  };
  if ((!options.map_by.empty() || !options.bind_to.empty()) &&
      std::ranges::any_of(entries, differs)) {
    refuse("{} cannot be used when ranks ask for different numbers of cores",
           spell(options.style, options.map_by.empty() ? "bind-to" : "map-by"));
  }
  return parse_mapping(with_request(options, entries.front().request));
}

RankList with_cores(RankList ranks, std::optional<int> cores) {
  for (RankFacts& rank : ranks.entries()) rank.request.cores = cores;
  return ranks;
}

std::vector<Binding> planned_bindings(const NodeRequest& request, Decision& decision) {
  const Topology& topology = request.topology;
  const RankList& ranks = request.ranks;
  const PlanOptions& options = request.options;
  const Mapping mapping = mapping_for(request);
  std::vector<Binding> bindings;
  if (mapping.pattern.limits.empty()) {
    // Mapping by node leaves each node to the automatic plan, where PE is the number of cores.
    Division division = mapping.pattern.round_robin
                            ? divide(topology, decision.gpus, decision.pool,
                                     with_cores(ranks, mapping.pattern.pe), options)
                            : divide(topology, decision.gpus, decision.pool, ranks, options);
    decision.kept_core_counts = division.kept_core_counts;
    bindings = std::move(division.bindings);
    if (mapping.rank_by == Level::slot && !mapping.bind_to) return bindings;
    rebind_and_renumber(topology, decision.pool, mapping, bindings);
  } else {
    bindings =
        PatternMapper(topology, decision.gpus, decision.pool, mapping).bindings(ranks.size());
  }
  for (int local = 0; local < ranks.size() && mapping.bind_to == Level::none; ++local)
    bindings[local].cpus = permitted(decision.pool, ranks[local]);
  if (auto permuted = permute_to_suit(decision.gpus, ranks, bindings)) return std::move(*permuted);

  pick_gpus(topology, decision.gpus, bindings);
  for (int local = 0; local < ranks.size(); ++local) {
    if (suits(bindings[local], decision.gpus, ranks, local)) continue;
    refuse(
        "{}, {} or {} would give rank {} CPUs outside its cpuset; without them each rank's limits "
        "are kept",
        spell(options.style, "map-by"), spell(options.style, "rank-by"),
        spell(options.style, "bind-to"), ranks.number(local));
  }
  return bindings;
}

}  // namespace

CpuSet offered_cpus(const NodeRequest& request) {
  CpuSet offered;
  for (const RankFacts& rank : request.ranks.entries()) {
    const bool widens = request.policy == CpuPolicy::widen;
    offered |= permitted(widens ? request.topology.cpus() : rank.process.cpus, rank);
  }
  return offered;
}

Decision decide(const NodeRequest& request) {
  if (request.ranks.size() == 0) return {};
  for (const RankFacts& rank : request.ranks.entries())
    check_counts(rank.request, request.options.style);
  Decision decision{.gpus = gpus_seen_by(request.topology, request.ranks, request.options)};
  const bool keeps_cpus = request.policy == CpuPolicy::keep;
  if (keeps_cpus) {
    refuse_cpu_options(request);
  } else {
    decision.pool = usable_cpus(request.topology, offered_cpus(request), request.options);
  }
  std::vector<Binding> bindings = keeps_cpus || request.is_mapped
                                      ? kept_bindings(request, decision.gpus)
                                      : planned_bindings(request, decision);
  const std::vector<int> limits = fit_to_quota(request, decision, bindings);
  decision.ranks = describe(request, decision.gpus, bindings);
  for (std::size_t local = 0; local < limits.size(); ++local)
    decision.ranks[local].thread_limit = limits[local];
  return decision;
}

}  // namespace rankfit
