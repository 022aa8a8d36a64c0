#include "core/node/claims.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// A GPU's place in the machine's tree, from its package down to the device.
using Lineage = std::vector<std::int64_t>;

Lineage lineage(const Topology& topology, const PciLocation& device) {
  const auto package = std::ranges::find_if(
      topology.packages(), [&](const CpuSet& cpus) { return cpus.intersects(device.local_cpus); });
  Lineage steps{package - topology.packages().begin(),
                device.local_cpus.empty() ? -1 : device.local_cpus.first()};
  for (const auto& [address, link] : std::views::reverse(device.chain)) {
    steps.push_back(std::int64_t{address.domain} << 16 | address.bus << 8 | address.device << 3 |
                    address.function);
  }
  return steps;
}

/// Bundles GPUs at the lowest branch of the tree that has enough; the rest move up a level.
std::vector<Claim> disjoint_bundles(const std::vector<Lineage>& lineages, std::vector<int> loose,
                                    std::size_t size) {
  std::vector<Claim> claims;
  for (auto depth = std::ssize(std::ranges::max(lineages, {}, &Lineage::size)); depth >= 0;
       --depth) {
    std::map<Lineage, std::vector<int>> branches;
    for (const int gpu : loose) {
      const Lineage& steps = lineages[gpu];
      std::vector<int>& branch =
          branches[{steps.begin(), steps.begin() + std::min(depth, std::ssize(steps))}];
      branch.push_back(gpu);
      if (branch.size() == size) claims.push_back({std::exchange(branch, {})});
    }
    loose.clear();
    for (const auto& [steps, rest] : branches) loose.insert(loose.end(), rest.begin(), rest.end());
  }
  return claims;
}

/// Bundles that overlap, going round the GPUs so that their loads stay even.
std::vector<Claim> sliding_bundles(const std::vector<int>& order, int ranks, std::size_t size) {
  std::vector<Claim> claims(ranks);
  std::size_t next = 0;
  for (Claim& claim : claims) {
    while (claim.gpus.size() < size) claim.gpus.push_back(order[next++ % order.size()]);
  }
  return claims;
}

}  // namespace

std::vector<Claim> claims_for(const Topology& topology, const NodeGpus& node, int ranks,
                              int per_rank) {
  const int gpus = static_cast<int>(node.gpus.size());
  if (per_rank > std::max(gpus, 1)) {
    refuse("--gpus-per-rank is {}, but the node has {} to choose from", per_rank,
           counted(gpus, "GPU"));
  }
  std::vector<int> order(gpus);
  std::iota(order.begin(), order.end(), 0);
  if (gpus == 0 || per_rank == all_devices) return {{order}};
  if (per_rank == 1) return sliding_bundles(order, gpus, 1);

  std::vector<Lineage> lineages;
  lineages.reserve(gpus);
  for (const Gpu& gpu : node.gpus) lineages.push_back(lineage(topology, gpu.location));
  std::ranges::stable_sort(order, {}, [&](int gpu) -> const Lineage& { return lineages[gpu]; });
  const bool one_would_idle = gpus % per_rank != 0 && ranks > gpus / per_rank;
  std::vector<Claim> claims = one_would_idle ? sliding_bundles(order, ranks, per_rank)
                                             : disjoint_bundles(lineages, order, per_rank);
  for (Claim& claim : claims) std::ranges::sort(claim.gpus);
  std::ranges::sort(claims, {}, &Claim::gpus);
  return claims;
}

}  // namespace rankfit
