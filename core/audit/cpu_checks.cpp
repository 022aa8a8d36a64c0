#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/audit/contention.hpp"

namespace rankfit {
namespace {

bool spans_domains(const Topology& topology, const CpuSet& cpus) {
  return std::ranges::count_if(topology.domains(), [&](const NumaDomain& domain) {
           return domain.cpus.intersects(cpus);
         }) > 1;
}

/// Ranks that are bound to one socket, say, overlap on purpose.
bool overlaps_on_purpose(const PlacedNode& node) {
  return !node.request.options.bind_to.empty() || node.shares_cpus;
}

class CpuChecks {
 public:
  CpuChecks(const PlacedNode& node, Faults& faults)
      : node_(node),
        faults_(faults),
        pool_cores_(static_cast<int>(node.topology().cores_of(node.pool).size())),
        unbound_(node.ranks_where([&](const Placement& rank) { return is_unbound(rank); })) {}

  void run() {
    check_shared_cores();
    check_oversubscribed();
    faults_.add(
        {"unbound", unbound_,
         "they are free to run on every CPU that the job has on the node, so the kernel may "
         "move them away from their caches, memory and devices",
         node_.size() > node_.pool.size() || is_alone_with_several_gpus()});
    check_spans_numa();
    check_uneven_cores();
    if (!node_.states.empty()) check_stacked_threads();
    check_quota();
  }

 private:
  /// A rank that holds every CPU counts as unbound, unless a plan gave it those, or there was only
  /// one core or NUMA node to choose.
  [[nodiscard]] bool is_unbound(const Placement& rank) const {
    if (!rank.cpus.includes(node_.pool) ||
        (node_.stage == Stage::planned && !overlaps_on_purpose(node_)))
      return false;
    return node_.size() > 1 ? pool_cores_ > 1 : spans_domains(node_.topology(), node_.pool);
  }
  [[nodiscard]] bool is_bound(const Placement& rank) const {
    return !std::ranges::binary_search(unbound_, rank.local_rank);
  }
  [[nodiscard]] bool is_alone_with_several_gpus() const {
    return node_.size() == 1 && node_.gpus.size() > 1;
  }

  void check_shared_cores() {
    if (overlaps_on_purpose(node_)) {
      CpuSet taken;
      for (const Placement& rank : node_.ranks) taken |= rank.cpus;
      if (node_.size() <= std::ssize(node_.topology().cores_of(taken))) return;
    }
    const std::vector<int> sharing = sharing_cores(node_.topology(), node_.ranks, unbound_);
    faults_.set_extent("shared-core",
                       {std::ssize(sharing) + (node_.size() > 1 ? std::ssize(unbound_) : 0), 0});
    faults_.add(
        {"shared-core", sharing,
         fmt::format("they are bound to cores that another rank may use too; the job has {} for {}",
                     counted(pool_cores_, "core"), counted(node_.size(), "rank"))});
  }

  /// In a plan a rank needs all of its CPUs to itself. Otherwise it needs one for each thread.
  [[nodiscard]] int cpus_needed(const Placement& rank) const {
    if (node_.stage == Stage::planned && !overlaps_on_purpose(node_)) return rank.cpus.size();
    return node_.states.empty()
               ? 1
               : std::max(1, static_cast<int>(node_.states[rank.local_rank].threads.size()));
  }

  void check_oversubscribed() {
    std::vector<CpuDemand> demands;
    demands.reserve(node_.ranks.size());
    for (const Placement& rank : node_.ranks) demands.push_back({&rank.cpus, cpus_needed(rank)});
    // A single rank with too many threads is reported as threads-stacked. It still counts here when
    // placements are compared.
    const auto short_of_cpus = std::ssize(contending(demands, 1));
    faults_.set_extent("oversubscribed", {short_of_cpus, 0});
    if (short_of_cpus == 0) return;
    faults_.add({"oversubscribed", contending(demands, 2),
                 "there are more ranks and threads than the CPUs that they are confined to, so "
                 "they take turns"});
  }

  void check_spans_numa() {
    std::int64_t spanning = 0;
    for (const Placement& rank : node_.ranks) {
      if (!spans_domains(node_.topology(), rank.cpus)) continue;
      ++spanning;
      if (!is_bound(rank)) continue;
      faults_.add({"spans-numa",
                   {rank.local_rank},
                   "their cores lie on several NUMA nodes, so some threads are far from the memory "
                   "that others touched first",
                   rank.gpus.size() > 1 || is_alone_with_several_gpus()});
    }
    faults_.set_extent("spans-numa", {spanning, 0});
  }

  /// Among the ranks that ask for no particular number.
  void check_uneven_cores() {
    const auto counts = [&](const Placement& rank) {
      return is_bound(rank) && node_.request.ranks[rank.local_rank].request.cores.value_or(0) <= 0;
    };
    int fewest = pool_cores_;
    int most = 0;
    for (const Placement& rank : node_.ranks) {
      if (!counts(rank)) continue;
      fewest = std::min(fewest, rank.cores);
      most = std::max(most, rank.cores);
    }
    faults_.set_extent("uneven-cores", {-fewest, 0});
    if (most <= fewest) return;
    faults_.add({"uneven-cores", node_.ranks_where([&](const Placement& rank) {
                   return counts(rank) && rank.cores == fewest;
                 }),
                 fmt::format("they have {} while another rank of the node has {}",
                             counted(fewest, "core"), most)});
  }

  void check_stacked_threads() {
    for (const Placement& rank : node_.ranks) {
      std::vector<CpuDemand> threads;
      for (const CpuSet& mask : node_.states[rank.local_rank].threads) threads.push_back({&mask});
      if (threads.size() < 2 || contending(threads, 2).empty()) continue;
      const bool too_many = std::ssize(threads) > rank.cpus.size();
      faults_.add(
          {"threads-stacked",
           {rank.local_rank},
           fmt::format("some of their {} take turns on the same CPUs{}",
                       counted(threads.size(), "thread"),
                       too_many ? fmt::format(", as they have only {}", rank.cpus.size()) : "")});
    }
  }

  void check_quota() {
    const std::optional<double> quota = node_.topology().facts().cpu_quota;
    if (!quota) return;
    faults_.add(
        {"cpu-quota",
         node_.ranks_where([](const Placement& rank) { return rank.threads() < rank.cores; }),
         fmt::format(
             "the job's CPU quota is {:g}, so they should run fewer threads than they have cores",
             *quota)});
    std::int64_t threads = 0;
    for (const RankState& state : node_.states)
      threads += std::max<std::int64_t>(1, std::ssize(state.threads));
    if (static_cast<double>(threads) <= std::max(1.0, *quota)) return;
    faults_.set_extent("threads-throttled", {threads, 0});
    faults_.add({"threads-throttled", node_.all_ranks(),
                 fmt::format("they run {} threads under a CPU quota of {:g}, so the kernel stops "
                             "them all for a part of each period",
                             threads, *quota)});
  }

  const PlacedNode& node_;
  Faults& faults_;
  int pool_cores_;
  std::vector<int> unbound_;
};

}  // namespace

std::vector<int> sharing_cores(const Topology& topology, std::span<const Placement> ranks,
                               std::span<const int> skip) {
  std::vector<int> first_user(topology.cores().size(), -1);
  std::vector<bool> shares(ranks.size(), false);
  std::map<CpuSet, int> first_holder;
  for (const Placement& rank : ranks) {
    if (std::ranges::binary_search(skip, rank.local_rank)) continue;
    if (const auto same = first_holder.find(rank.cpus); same != first_holder.end()) {
      shares[same->second] = shares[rank.local_rank] = true;
      continue;
    }
    const std::vector<int> cores = topology.cores_of(rank.cpus);
    if (!cores.empty()) first_holder.emplace(rank.cpus, rank.local_rank);
    for (const int core : cores) {
      if (first_user[core] < 0) {
        first_user[core] = rank.local_rank;
      } else {
        shares[first_user[core]] = shares[rank.local_rank] = true;
      }
    }
  }
  std::vector<int> sharing;
  for (int local = 0; local < std::ssize(ranks); ++local) {
    if (shares[local]) sharing.push_back(local);
  }
  return sharing;
}

void check_cpus(const PlacedNode& node, Faults& faults) {
  if (!node.pool.empty()) CpuChecks(node, faults).run();
}

}  // namespace rankfit
