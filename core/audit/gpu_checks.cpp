#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "core/audit/checks.hpp"
#include "core/node/costs.hpp"
#include "core/node/gpus/islands.hpp"
#include "core/node/nic_pick.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

bool has_gpu_at(const Placement& rank, Distance distance) {
  return std::ranges::count(rank.gpus, distance, &PlacedGpu::distance) > 0;
}

bool has_remote_gpu(const Placement& rank) { return has_gpu_at(rank, Distance::remote); }

constexpr const char* partly_on_other_node =
    "some or all of their cores are on another NUMA node than their GPU";
constexpr const char* partly_on_other_socket =
    "some or all of their cores are on another socket than one of their GPUs";

/// A plan measures from a rank's farthest CPU, and a pick or an audit from its nearest. So that all
/// three report the same binding, this notes the ranks whose own cores reach beyond their GPU's
/// node.
void check_partly_local(const PlacedNode& node, Faults& faults) {
  std::vector<std::pair<int, Distance>> partly;
  for (const Placement& rank : node.ranks) {
    if (rank.gpus.size() != 1 || !is_local_to_gpus(rank) || rank.cpus.includes(node.pool)) continue;
    const PciLocation* const gpu = node.topology().locate(rank.gpus.front().id);
    if (gpu == nullptr) continue;
    const Distance farthest = farthest_distance(node.topology(), rank.cpus, *gpu);
    if (farthest == Distance::package || farthest == Distance::remote)
      partly.emplace_back(rank.local_rank, farthest);
  }
  if (partly.empty()) return;
  const std::vector<int> sharing = sharing_cores(node.topology(), node.ranks);
  for (const auto& [local, farthest] : partly) {
    if (std::ranges::binary_search(sharing, local)) continue;
    faults.add(
        {.code = "gpu-remote",
         .ranks = {local},
         .message = farthest == Distance::remote ? partly_on_other_socket : partly_on_other_node,
         .is_excused = true,
         .is_slight = true});
  }
}

void check_distances(const PlacedNode& node, Faults& faults) {
  const bool by_farthest = node.stage == Stage::planned || node.is_as_planned;
  if (!by_farthest) check_partly_local(node, faults);
  faults.add(
      {"gpu-remote", node.ranks_where([](const Placement& rank) {
         return !has_remote_gpu(rank) && !rank.gpus.empty() &&
                nearest_gpu(rank)->distance == Distance::package;
       }),
       by_farthest ? partly_on_other_node : "their GPU is on another NUMA node of their socket"});
  faults.add(
      {.code = "gpu-remote",
       .ranks = node.ranks_where([](const Placement& rank) {
         return has_gpu_at(rank, Distance::local) && has_gpu_at(rank, Distance::package) &&
                !has_remote_gpu(rank);
       }),
       .message = "one of their GPUs is local, and another is on another NUMA node of their socket",
       .is_slight = true});
  const std::vector<int> remote = node.ranks_where(has_remote_gpu);
  faults.add(
      {"gpu-remote", remote,
       by_farthest ? partly_on_other_socket : "their GPU is on another socket than their CPUs"});
  // In the order of the pick's priorities.
  faults.set_extent("gpu-remote",
                    {-std::ranges::count_if(node.ranks, is_local_to_gpus), std::ssize(remote)});

  faults.add({"gpu-unknown", node.ranks_where([](const Placement& rank) {
                return has_gpu_at(rank, Distance::unknown);
              }),
              "the machine does not say where their GPU sits; set RANKFIT_TOPOLOGY to a topology "
              "file that has its NUMA node",
              true});
}

/// The node's GPUs that no rank was shown, leaving out those that are kept for other jobs.
std::size_t unseen_gpus(const PlacedNode& node) {
  const PlanOptions& options = node.request.options;
  if (!options.gpus.empty() || !options.gpu_indexes.empty()) return 0;
  std::set<GpuId> accounted;
  for (const Gpu& gpu : node.gpus) accounted.insert(gpu.id);
  for (const RankFacts& rank : node.request.ranks.entries())
    accounted.insert(rank.devices.denied.begin(), rank.devices.denied.end());
  return std::ranges::count_if(node.topology().gpus(), [&](const Gpu& gpu) {
    return !accounted.contains(gpu.id) && !accounted.contains({gpu.id.pci, std::nullopt});
  });
}

void check_loads(const PlacedNode& node, Faults& faults) {
  const std::map<GpuKey, int> loads = gpu_loads(node.ranks);
  int lightest = loads.size() < node.gpus.size() ? 0 : node.size();
  int heaviest = 0;
  for (const auto& [gpu, load] : loads) {
    lightest = std::min(lightest, load);
    heaviest = std::max(heaviest, load);
  }
  if (heaviest <= 1) return;
  const auto above = [&](int fair) {
    return node.ranks_where([&](const Placement& rank) {
      return std::ranges::any_of(
          rank.gpus, [&](const PlacedGpu& gpu) { return loads.at(key_of(gpu)) > fair; });
    });
  };
  if (heaviest - lightest > 1) {
    faults.add(
        {"gpu-uneven", above(lightest + 1),
         fmt::format("one GPU serves {} ranks while another serves {}", heaviest, lightest)});
  } else if (const std::size_t unseen = unseen_gpus(node); unseen > 0) {
    faults.add({"gpu-uneven", above(1),
                fmt::format("they share a GPU while the node has {} that no rank sees",
                            counted(unseen, "GPU")),
                true});
  } else {
    faults.add({"gpu-shared", above(1),
                fmt::format("they share a GPU, with up to {} ranks on one", heaviest), true});
  }
}

/// Those of the node's GPUs that the rank has.
std::vector<Gpu> own_gpus(const PlacedNode& node, const Placement& rank) {
  std::vector<Gpu> own;
  for (const PlacedGpu& gpu : rank.gpus) {
    const auto found = std::ranges::lower_bound(node.gpus, gpu.id, {}, &Gpu::id);
    if (found != node.gpus.end() && found->id == gpu.id)
      own.push_back({.id = gpu.id, .mig = found->mig});
  }
  return own;
}

void check_mig_instances(const PlacedNode& node, Faults& faults) {
  if (std::ranges::none_of(node.gpus, &Gpu::mig)) return;
  std::set<GpuId> used;
  const std::vector<int> on_instances = node.ranks_where([&](const Placement& rank) {
    for (const PlacedGpu& gpu : rank.gpus) used.insert(gpu.id);
    return std::ranges::any_of(own_gpus(node, rank), &Gpu::mig);
  });
  const auto has_whole = [&](bool in_use) {
    return std::ranges::any_of(
        node.gpus, [&](const Gpu& gpu) { return !gpu.mig && used.contains(gpu.id) == in_use; });
  };
  if (has_whole(false)) {
    faults.add({"gpu-uneven", on_instances, "they have a MIG instance while a whole GPU idles"});
  } else if (has_whole(true)) {
    faults.add({"gpus-unlike", on_instances,
                "they have a MIG instance, which is only a part of a GPU, while whole GPUs are in "
                "use too",
                true});
  }
}

void check_links(const PlacedNode& node, Faults& faults) {
  const auto has_several = [](const Placement& rank) { return rank.gpus.size() > 1; };
  if (std::ranges::none_of(node.ranks, has_several)) return;
  const bool has_links = node.topology().has_links();
  for (const Placement& rank : node.ranks) {
    const std::vector<Gpu> own = has_several(rank) ? own_gpus(node, rank) : std::vector<Gpu>();
    const bool has_instance = std::ranges::any_of(own, &Gpu::mig);
    if (!has_instance && (!has_links || islands_of(node.topology(), own).count() <= 1)) continue;
    faults.add({.code = "gpus-unlinked",
                .ranks = {rank.local_rank},
                .message = has_instance
                               ? "they have a MIG instance among several GPUs, and it has no "
                                 "peer-to-peer transfers"
                               : "links do not connect all their GPUs, so some transfers between "
                                 "those take PCIe",
                .is_excused = true,
                .is_slight = own.size() == node.gpus.size()});
  }
}

std::string why_no_gpu(const VisibleGpus& devices, OptionStyle style) {
  if (!devices.gpus.empty())
    return fmt::format("none of the GPUs that they see is among {}", spell(style, "gpus"));
  // The loader's errors are for `show --verbose`.
  if (devices.state == DriverState::no_driver) return "no GPU driver is installed";
  std::string why = "no GPU is visible";
  if (devices.state == DriverState::stub)
    why = "the GPU library found is a toolkit's stub, not the driver";
  return devices.detail.empty() ? why : fmt::format("{} ({})", why, devices.detail);
}

void check_no_gpu(const PlacedNode& node, Faults& faults) {
  for (const Placement& rank : node.ranks) {
    const RankFacts& facts = node.request.ranks[rank.local_rank];
    if (!rank.gpus.empty() || facts.request.gpus == 0) continue;
    faults.add({"gpu-none",
                {rank.local_rank},
                why_no_gpu(facts.devices, node.request.options.style),
                true});
  }
}

void check_device_cgroups(const PlacedNode& node, Faults& faults) {
  const auto is_denied_none = [](const RankFacts& rank) { return rank.devices.denied.empty(); };
  if (std::ranges::all_of(node.request.ranks.entries(), is_denied_none)) return;
  std::set<GpuId> driven;
  for (const Placement& rank : node.ranks) {
    // A device may be denied whole, with all its partitions.
    for (const PlacedGpu& gpu : rank.gpus) driven.insert({gpu.id, {gpu.id.pci, std::nullopt}});
  }
  faults.add({"gpu-isolated", node.ranks_where([&](const Placement& rank) {
                return std::ranges::any_of(node.request.ranks[rank.local_rank].devices.denied,
                                           [&](const GpuId& id) { return driven.contains(id); });
              }),
              "a device cgroup keeps them from the GPUs of other ranks on the node, which breaks "
              "CUDA IPC and peer-to-peer transfers"});
}

}  // namespace

bool is_local_to_gpus(const Placement& rank) {
  return has_gpu_at(rank, Distance::local) && !has_gpu_at(rank, Distance::package) &&
         !has_remote_gpu(rank);
}

std::map<GpuKey, int> gpu_loads(std::span<const Placement> ranks) {
  std::map<GpuKey, int> loads;
  for (const Placement& rank : ranks) {
    for (const PlacedGpu& gpu : rank.gpus) ++loads[key_of(gpu)];
  }
  return loads;
}

void check_gpus(const PlacedNode& node, Faults& faults) {
  check_no_gpu(node, faults);
  check_distances(node, faults);
  check_loads(node, faults);
  check_mig_instances(node, faults);
  check_links(node, faults);
  check_device_cgroups(node, faults);
}

}  // namespace rankfit
