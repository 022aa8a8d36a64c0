#include <fmt/format.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

bool has_gpu_at(const Placement& rank, Distance distance) {
  return std::ranges::count(rank.gpus, distance, &PlacedGpu::distance) > 0;
}

bool is_far_from_a_gpu(const Placement& rank) {
  return has_gpu_at(rank, Distance::package) || has_gpu_at(rank, Distance::remote);
}

/// In the order of the pick's priorities; less is better.
std::pair<long, long> farness(const std::vector<Placement>& ranks) {
  const auto is_remote = [](const Placement& rank) { return has_gpu_at(rank, Distance::remote); };
  return {-std::ranges::count_if(ranks, is_local_to_gpus), std::ranges::count_if(ranks, is_remote)};
}

void check_gpu_distance(const Standing& standing, Verdicts& verdicts) {
  const bool avoidable = farness(standing.best) < farness(standing.now);
  for (const int rank : ranks_where(standing.now, is_far_from_a_gpu)) {
    verdicts.add("gpu-remote", {rank}, avoidable,
                 has_gpu_at(standing.now[rank], Distance::remote)
                     ? "their GPU is on another socket than their CPUs"
                     : "their GPU is on another NUMA node of their socket");
  }
}

/// The node's GPUs that no rank was shown, leaving out those that are kept for other jobs.
std::size_t unseen_gpus(const Standing& standing) {
  std::set<GpuId> accounted;
  for (const VisibleGpu& gpu : standing.seen) accounted.insert(gpu.id);
  for (const RankState& rank : standing.ranks) {
    accounted.insert(rank.devices.denied.begin(), rank.devices.denied.end());
  }
  return std::ranges::count_if(standing.topology.gpus(), [&](const Gpu& gpu) {
    return !accounted.contains(gpu.id) && !accounted.contains({gpu.id.pci, std::nullopt});
  });
}

void check_gpu_loads(const Standing& standing, Verdicts& verdicts) {
  if (standing.seen.empty()) return;
  std::map<GpuKey, int> loads;
  for (const VisibleGpu& gpu : standing.seen) loads[key_of(gpu)] = 0;
  for (const Placement& rank : standing.now) {
    for (const PlacedGpu& gpu : rank.gpus) ++loads[key_of(gpu)];
  }
  const auto [lightest, heaviest] =
      std::ranges::minmax_element(loads, {}, [](const auto& load) { return load.second; });
  const bool avoidable = heaviest->second - lightest->second > 1;
  const std::size_t unseen = unseen_gpus(standing);
  if (!avoidable && unseen == 0) return;

  const int fair = (avoidable ? lightest->second : 0) + 1;
  const LocalRanks ranks = ranks_where(standing.now, [&](const Placement& rank) {
    return std::ranges::any_of(rank.gpus,
                               [&](const PlacedGpu& gpu) { return loads[key_of(gpu)] > fair; });
  });
  verdicts.add("gpu-uneven", ranks, avoidable,
               avoidable ? fmt::format("one GPU serves {} ranks while another serves {}",
                                       heaviest->second, lightest->second)
                         : fmt::format("they share a GPU while the node has {} that no rank sees",
                                       counted(unseen, "GPU")));
}

void check_no_gpu(const Standing& standing, Verdicts& verdicts) {
  if (standing.topology.gpus().empty()) return;
  verdicts.add("gpu-none",
               ranks_where(standing.now, [](const Placement& rank) { return rank.gpus.empty(); }),
               false, "the node has GPUs, and they see none");
}

void check_isolation(const Standing& standing, Verdicts& verdicts) {
  std::set<GpuId> driven;
  for (const Placement& rank : standing.now) {
    // A device may be denied whole, with all its partitions.
    for (const PlacedGpu& gpu : rank.gpus) driven.insert({gpu.id, {gpu.id.pci, std::nullopt}});
  }
  const LocalRanks ranks = ranks_where(standing.now, [&](const Placement& rank) {
    return std::ranges::any_of(standing.ranks[rank.local_rank].devices.denied,
                               [&](const GpuId& id) { return driven.contains(id); });
  });
  verdicts.add("gpu-isolated", ranks, true,
               "a device cgroup keeps them from the GPUs of other ranks on the node, which breaks "
               "CUDA IPC and peer-to-peer transfers");
}

void check_link(const PciLocation* device, std::string_view name, int rank, Verdicts& verdicts) {
  const PciHop* hop = device == nullptr ? nullptr : degraded_hop(*device);
  if (hop == nullptr) return;
  verdicts.add(
      "link-degraded", {rank}, false,
      fmt::format("the PCIe link of {}, on the way to {}, runs on {} of its {} lanes",
                  to_string(hop->address), name, hop->link.trained_width, hop->link.max_width));
}

}  // namespace

bool is_local_to_gpus(const Placement& rank) {
  return has_gpu_at(rank, Distance::local) && !is_far_from_a_gpu(rank);
}

void check_gpus(const Standing& standing, Verdicts& verdicts) {
  check_gpu_distance(standing, verdicts);
  check_gpu_loads(standing, verdicts);
  check_no_gpu(standing, verdicts);
  check_isolation(standing, verdicts);
}

void check_links(const Standing& standing, bool with_nics, Verdicts& verdicts) {
  for (const Placement& rank : standing.now) {
    for (const PlacedGpu& gpu : rank.gpus) {
      check_link(locate(standing.topology, gpu.id), "their GPU", rank.local_rank, verdicts);
    }
    if (!with_nics) continue;
    for (const PlacedNic& placed : rank.nics) {
      const Nic* nic = find_nic(standing.topology, placed.name);
      check_link(nic == nullptr ? nullptr : &nic->location, placed.name, rank.local_rank, verdicts);
    }
  }
}

}  // namespace rankfit
