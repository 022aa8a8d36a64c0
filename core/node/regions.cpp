#include "core/node/regions.hpp"

#include <algorithm>
#include <set>

namespace rankfit {
namespace {

void join_touching(std::vector<CpuSet>& sets, const CpuSet& cpus) {
  CpuSet joined;
  std::erase_if(sets, [&](const CpuSet& set) {
    if (!set.intersects(cpus)) return false;
    joined |= set;
    return true;
  });
  if (!joined.empty()) sets.push_back(std::move(joined));
}

void cut_along(std::vector<CpuSet>& sets, const CpuSet& cpuset) {
  for (std::size_t index = sets.size(); index-- > 0;) {
    if (!cpuset.intersects(sets[index]) || cpuset.includes(sets[index])) continue;
    sets.push_back(sets[index] - cpuset);
    sets[index] = sets[index] & cpuset;
  }
}

}  // namespace

std::vector<Region> find_regions(const Topology& topology, const NodeGpus& node, const CpuSet& pool,
                                 std::span<const Claim> claims, bool span_all, Grain grain) {
  std::vector<CpuSet> sets;
  for (const NumaDomain& domain : topology.domains()) {
    if (domain.cpus.intersects(pool)) sets.push_back(domain.cpus & pool);
  }
  if (span_all) join_touching(sets, pool);
  std::set<CpuSet> cpusets;
  for (const Claim& claim : claims) {
    if (!claim.cpuset.empty()) cpusets.insert(claim.cpuset);
    if (claim.gpus.size() < 2) continue;
    CpuSet local;
    for (const int gpu : claim.gpus) local |= node.gpus[gpu].location.local_cpus;
    join_touching(sets, local);
  }
  for (const CpuSet& cpuset : cpusets) cut_along(sets, cpuset);

  std::vector<Region> regions;
  regions.reserve(sets.size());
  for (CpuSet& cpus : sets) {
    Units units = units_of(topology, cpus, grain);
    regions.push_back({std::move(cpus), std::move(units)});
  }
  // Where ranks are few, the matcher favours the first regions: let those be the first GPUs'.
  std::ranges::sort(regions, {}, [&](const Region& region) {
    const auto gpu = std::ranges::find_if(
        node.gpus, [&](const Gpu& g) { return g.location.local_cpus.intersects(region.cpus); });
    return std::tuple(gpu - node.gpus.begin(), region.units.front().core, region.cpus.first());
  });
  return regions;
}

}  // namespace rankfit
