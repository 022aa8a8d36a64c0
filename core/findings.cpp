#include "core/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "core/node/nic_pick.hpp"

namespace rankfit {
namespace {

template <class Applies>
void add_where(Plan& plan, std::string_view code, Severity severity, std::string_view message,
               Applies applies) {
  std::vector<int> ranks;
  for (const Placement& rank : plan.ranks) {
    if (applies(rank)) ranks.push_back(rank.rank);
  }
  if (ranks.empty()) return;
  plan.findings.push_back({std::string(code), severity, std::move(ranks), std::string(message)});
}

void add_for_all(Plan& plan, std::string_view code, Severity severity, std::string_view message) {
  add_where(plan, code, severity, message, [](const Placement&) { return true; });
}

void explain_distances(Plan& plan, Severity severity, std::string_view why_far) {
  add_where(plan, "gpu-remote", severity, why_far, [](const Placement& rank) {
    const PlacedGpu* gpu = nearest_gpu(rank);
    return gpu != nullptr &&
           (gpu->distance == Distance::package || gpu->distance == Distance::remote);
  });
  add_where(
      plan, "gpu-unknown", Severity::note,
      "the machine does not say where the GPU sits; RANKFIT_TOPOLOGY can name a file that does",
      [](const Placement& rank) {
        return std::ranges::count(rank.gpus, Distance::unknown, &PlacedGpu::distance) > 0;
      });
}

void explain_idle_gpus(const NodeGpus& node, std::span<const Seat> seats, Plan& plan) {
  std::vector<bool> used(node.gpus.size(), false);
  for (const Seat& seat : seats) {
    for (const int gpu : seat.gpus) used[gpu] = true;
  }
  const auto idle = std::ranges::count(used, false);
  if (idle == 0) return;
  const std::size_t each = (used.size() + seats.size() - 1) / seats.size();
  const std::size_t ranks_needed =
      (used.size() - 1) / std::max<std::size_t>(1, seats.front().gpus.size()) + 1;
  const std::string remedy = seats.size() >= ranks_needed
                                 ? "the ranks' visible lists or the pattern leave them out"
                                 : fmt::format("{} a node, or --gpus-per-rank {}, would use them",
                                               counted(ranks_needed, "rank"), each);
  add_for_all(plan, "idle-gpus", Severity::note,
              fmt::format("{} of the node's {} GPUs idle; {}", idle, used.size(), remedy));
}

void explain_idle_cores(const Topology& topology, const CpuSet& pool, const CpuSet& taken,
                        const PlanOptions& options, Plan& plan) {
  if (taken == pool) return;
  const std::size_t cores = topology.cores_of(pool).size();
  const std::size_t idle = cores - topology.cores_of(taken).size();
  if (idle == 0) return;
  const std::size_t each = cores / plan.ranks.size();
  std::string why = "they are left over from equal shares";
  if (!options.map_by.empty() || !options.bind_to.empty()) {
    why = "--map-by or --bind-to leaves them out";
  } else if (each * plan.ranks.size() > cores - idle) {
    why = fmt::format("--cores-per-rank {} would use more{}", each,
                      options.cores_per_rank ? "" : ", outside the ranks' own NUMA nodes");
  }
  add_for_all(plan, "idle-cores", Severity::note,
              fmt::format("{} of the node's {} usable cores idle; {}", idle, cores, why));
}

void explain_sharing(const Topology& topology, const CpuSet& taken, Plan& plan) {
  std::size_t threads = 0;
  for (const Placement& rank : plan.ranks) threads += rank.cpus.size();
  if (threads > static_cast<std::size_t>(taken.size())) {
    add_for_all(plan, "oversubscribed", Severity::warning,
                "ranks take turns on the same CPUs; use fewer ranks on a node");
    return;
  }
  const std::vector<int> sharing = sharing_cores(topology, plan.ranks);
  add_where(
      plan, "shared-core", Severity::warning,
      "ranks have threads of one core; use no more ranks than cores",
      [&](const Placement& rank) { return std::ranges::binary_search(sharing, rank.local_rank); });
}

std::string why_no_gpu(const VisibleGpus& devices) {
  std::string why = "none of its GPUs is among --gpus";
  if (devices.state == DriverState::no_driver) why = "no GPU driver is installed";
  if (devices.state == DriverState::stub)
    why = "the GPU library found is a toolkit's stub, not the driver";
  if (devices.state == DriverState::no_device) why = "no GPU is visible";
  return devices.detail.empty() || !devices.gpus.empty()
             ? why
             : fmt::format("{} ({})", why, devices.detail);
}

}  // namespace

std::vector<int>& FindingSet::ranks_of(const Finding& finding) {
  const auto [entry, is_new] =
      index_.try_emplace({finding.code, finding.severity, finding.message}, findings_.size());
  if (is_new) findings_.push_back({finding.code, finding.severity, {}, finding.message});
  return findings_[entry->second].ranks;
}

std::vector<Finding> FindingSet::sorted() && {
  for (Finding& finding : findings_) std::ranges::sort(finding.ranks);
  std::ranges::stable_sort(findings_, std::greater(), &Finding::severity);
  return std::move(findings_);
}

std::vector<int> sharing_cores(const Topology& topology, const std::vector<Placement>& ranks) {
  std::vector<int> users(topology.cores().size(), 0);
  for (const Placement& rank : ranks) {
    for (const int core : topology.cores_of(rank.cpus)) ++users[core];
  }
  const auto is_shared = [&](int core) { return users[core] > 1; };
  std::vector<int> sharing;
  if (std::ranges::none_of(users, [](int count) { return count > 1; })) return sharing;
  for (int index = 0; index < std::ssize(ranks); ++index) {
    if (std::ranges::any_of(topology.cores_of(ranks[index].cpus), is_shared))
      sharing.push_back(index);
  }
  return sharing;
}

void explain_pick(const NodeGpus& node, std::span<const Seat> seats, Plan& plan) {
  explain_distances(plan, Severity::warning,
                    "the GPU is not local, as too few of the node's ranks are bound near it; "
                    "rankfit run would move them");
  explain_idle_gpus(node, seats, plan);
}

void explain_plan(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                  const PlanOptions& options, std::span<const Seat> seats, Plan& plan) {
  std::string_view why_far =
      "too few usable cores are local to the GPU; use fewer ranks, or allow more CPUs near it";
  if (options.cores_per_rank)
    why_far =
        "not all of the cores are local to the GPU; a lower --cores-per-rank keeps more ranks "
        "local";
  if (!options.map_by.empty() || !options.bind_to.empty())
    why_far =
        "not all of the cores are local to the GPU; without --map-by and --bind-to, cores follow "
        "the GPUs";
  explain_distances(plan, Severity::note, why_far);

  CpuSet taken;
  for (const Seat& seat : seats) taken |= seat.cpus;
  // Ranks bound to one socket overlap on purpose, as long as there is a core for each.
  if (options.bind_to.empty() || seats.size() > topology.cores_of(taken).size())
    explain_sharing(topology, taken, plan);
  add_where(
      plan, "spans-numa", Severity::note,
      "the cores are on several NUMA nodes; more ranks with fewer cores each would stay inside one",
      [](const Placement& rank) { return rank.numa.size() > 1; });
  explain_idle_cores(topology, pool, taken, options, plan);
  explain_idle_gpus(node, seats, plan);
}

void explain_observations(std::span<const RankFacts> ranks, const PlanOptions& options,
                          Plan& plan) {
  FindingSet without_gpu;
  for (std::size_t local = 0; local < ranks.size() && options.gpus_per_rank != 0; ++local) {
    if (!plan.ranks[local].gpus.empty()) continue;
    without_gpu.ranks_of({"gpu-none", Severity::note, {}, why_no_gpu(ranks[local].devices)})
        .push_back(ranks[local].rank);
  }
  std::ranges::move(std::move(without_gpu).sorted(), std::back_inserter(plan.findings));

  const int on_node = ranks.front().process.launcher_local_size.value_or(0);
  if (on_node > std::ssize(ranks)) {
    add_for_all(plan, "partial-node", Severity::warning,
                fmt::format("the node has {} of the job's ranks, but only {} took part; the others "
                            "may take the same GPUs",
                            on_node, ranks.size()));
  }
}

}  // namespace rankfit
