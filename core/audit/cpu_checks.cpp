#include <fmt/format.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

/// A rank or a thread that needs `threads` CPUs of its mask at once.
struct Claim {
  CpuSet cpus;
  int threads = 1;
};

/// The sets to test for crowding: each mask, and each union of masks that overlap.
std::set<CpuSet> pools_of(const std::vector<Claim>& claims) {
  std::set<CpuSet> pools;
  for (const Claim& claim : claims) pools.insert(claim.cpus);
  std::vector<CpuSet> unions;
  for (CpuSet joined : pools) {
    const auto overlapping = std::ranges::partition(
        unions, [&](const CpuSet& other) { return !other.intersects(joined); });
    for (const CpuSet& other : overlapping) joined |= other;
    unions.erase(overlapping.begin(), overlapping.end());
    unions.push_back(std::move(joined));
  }
  pools.insert(unions.begin(), unions.end());
  return pools;
}

/// The claims that are confined, `least` or more together, to fewer CPUs than they need.
std::vector<int> crowded(const std::vector<Claim>& claims, int least) {
  std::set<int> found;
  for (const CpuSet& pool : pools_of(claims)) {
    std::vector<int> inside;
    long needed = 0;
    for (int index = 0; index < std::ssize(claims); ++index) {
      if (!pool.includes(claims[index].cpus)) continue;
      inside.push_back(index);
      needed += claims[index].threads;
    }
    if (needed > pool.size() && std::ssize(inside) >= least) {
      found.insert(inside.begin(), inside.end());
    }
  }
  return {found.begin(), found.end()};
}

bool spans_domains(const Topology& topology, const CpuSet& cpus) {
  return std::ranges::count_if(topology.domains(), [&](const NumaDomain& domain) {
           return domain.cpus.intersects(cpus);
         }) > 1;
}

int core_count(const Standing& standing, const CpuSet& cpus) {
  return static_cast<int>(standing.topology.cores_of(cpus).size());
}

/// To hold every CPU is no fault where there was nothing to divide or to choose.
bool is_unbound(const Standing& standing, const Placement& rank) {
  if (!rank.cpus.includes(standing.allowed)) return false;
  return standing.ranks.size() > 1 ? standing.allowed_cores > 1
                                   : spans_domains(standing.topology, standing.allowed);
}

bool is_alone_with_several_gpus(const Standing& standing) {
  return standing.ranks.size() == 1 && standing.seen.size() > 1;
}

void check_unbound(const Standing& standing, Verdicts& verdicts) {
  const auto unbound = [&](const Placement& rank) { return is_unbound(standing, rank); };
  const LocalRanks ranks = ranks_where(standing.now, unbound);
  const bool avoidable = ranks_where(standing.best, unbound).size() < ranks.size() &&
                         std::ssize(standing.ranks) <= standing.allowed.size() &&
                         !is_alone_with_several_gpus(standing);
  verdicts.add("unbound", ranks, avoidable,
               "free to run on every CPU that the job has on the node, so the kernel may move them "
               "away from their caches, memory and devices");
}

void check_shared_cores(const Standing& standing, Verdicts& verdicts) {
  std::vector<Placement> bound = standing.now;
  std::erase_if(bound, [&](const Placement& rank) { return is_unbound(standing, rank); });
  LocalRanks ranks = sharing_cores(standing.topology, bound);
  for (int& rank : ranks) rank = bound[rank].local_rank;
  const bool avoidable = sharing_cores(standing.topology, standing.best).size() < ranks.size();
  verdicts.add(
      "shared-core", ranks, avoidable,
      fmt::format("bound to cores that another rank may use too; the job has {} for {}",
                  counted(standing.allowed_cores, "core"), counted(standing.ranks.size(), "rank")));
}

void check_oversubscribed(const Standing& standing, Verdicts& verdicts) {
  const auto claims_of = [&](const std::vector<Placement>& ranks) {
    std::vector<Claim> claims;
    for (std::size_t index = 0; index < ranks.size(); ++index) {
      const int threads = static_cast<int>(standing.ranks[index].threads.size());
      claims.push_back({ranks[index].cpus, std::max(1, threads)});
    }
    return claims;
  };
  // One rank that crowds itself is threads-stacked.
  const LocalRanks ranks = crowded(claims_of(standing.now), 2);
  verdicts.add(
      "oversubscribed", ranks, crowded(claims_of(standing.best), 1).size() < ranks.size(),
      "more ranks and threads than the CPUs that they are confined to, so they take turns");
}

void check_spans_numa(const Standing& standing, Verdicts& verdicts) {
  const auto spans = [&](const Placement& rank) {
    return spans_domains(standing.topology, rank.cpus);
  };
  const std::size_t least = ranks_where(standing.best, spans).size();
  const bool fewer_can = least < ranks_where(standing.now, spans).size();
  for (const Placement& rank : standing.now) {
    if (!spans(rank) || is_unbound(standing, rank)) continue;
    verdicts.add("spans-numa", {rank.local_rank},
                 fewer_can && rank.gpus.size() <= 1 && !is_alone_with_several_gpus(standing),
                 "bound across NUMA nodes, so some threads are far from the memory that others "
                 "touched first");
  }
}

void check_uneven_cores(const Standing& standing, Verdicts& verdicts) {
  std::map<int, LocalRanks> by_share;
  for (const Placement& rank : standing.now) {
    if (is_unbound(standing, rank)) continue;
    by_share[core_count(standing, rank.cpus)].push_back(rank.local_rank);
  }
  if (by_share.size() < 2) return;
  int reachable = standing.allowed.size();
  for (const Placement& rank : standing.best) {
    reachable = std::min(reachable, core_count(standing, rank.cpus));
  }
  const auto& [smallest, ranks] = *by_share.begin();
  std::string message = fmt::format("held to {} while another rank of the node has {}",
                                    counted(smallest, "core"), by_share.rbegin()->first);
  if (reachable > smallest) message += fmt::format("; every rank can have {}", reachable);
  verdicts.add("uneven-cores", ranks, reachable > smallest, message);
}

void check_stacked_threads(const Standing& standing, Verdicts& verdicts) {
  int reachable = standing.allowed.size();
  for (const Placement& rank : standing.best) reachable = std::min(reachable, rank.cpus.size());
  for (const Placement& rank : standing.now) {
    std::vector<Claim> threads;
    for (const CpuSet& mask : standing.ranks[rank.local_rank].threads) threads.push_back({mask});
    if (crowded(threads, 2).empty()) continue;
    // CPUs of its own that its threads leave idle, or else more that it could have been given.
    const bool fit = std::ssize(threads) <= std::max(rank.cpus.size(), reachable);
    verdicts.add(
        "threads-stacked", {rank.local_rank}, fit,
        fmt::format("some of {} take turns on the same CPUs{}", counted(threads.size(), "thread"),
                    fit ? "" : "; the job has too few CPUs, so lower OMP_NUM_THREADS"));
  }
}

/// Memory beside the rank's CPUs: their own nodes', or that of a node without CPUs next to them.
bool is_near(const NumaNode& node, const Placement& rank) {
  if (!node.has_memory) return false;
  return node.cpus.intersects(rank.cpus) ||
         (node.cpus.empty() && node.nearest && std::ranges::count(rank.numa, *node.nearest) > 0);
}

bool has_near_memory(const Topology& topology, const Placement& rank, const std::vector<int>& ids) {
  return std::ranges::any_of(topology.facts().numa_nodes, [&](const NumaNode& node) {
    return (ids.empty() || std::ranges::count(ids, node.id) > 0) && is_near(node, rank);
  });
}

}  // namespace

void check_cpus(const Standing& standing, Verdicts& verdicts) {
  check_shared_cores(standing, verdicts);
  check_oversubscribed(standing, verdicts);
  check_unbound(standing, verdicts);
  check_spans_numa(standing, verdicts);
  check_uneven_cores(standing, verdicts);
  check_stacked_threads(standing, verdicts);
}

void check_memory(const Standing& standing, Verdicts& verdicts) {
  if (standing.topology.facts().numa_nodes.size() < 2) return;
  for (const Placement& rank : standing.now) {
    const RankState& state = standing.ranks[rank.local_rank];
    const std::vector<int>& nodes =
        state.memory_nodes.empty() ? state.allowed_memory : state.memory_nodes;
    if (has_near_memory(standing.topology, rank, nodes)) continue;
    const bool avoidable = has_near_memory(standing.topology, rank, state.allowed_memory);
    verdicts.add("memory-remote", {rank.local_rank}, avoidable,
                 avoidable ? "the memory policy names only NUMA nodes away from their CPUs"
                           : "the job has no memory on the NUMA nodes of their CPUs");
  }
}

}  // namespace rankfit
