#include <fmt/format.h>

#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

/// The best that some NICs offer one rank. A transport that is given several takes the nearest.
struct NicReach {
  Distance from_cpus = Distance::unknown;
  PathType from_gpu = PathType::dis;
};

NicReach reach_of(const Topology& topology, const CpuSet& cpus, const PciLocation* gpu,
                  const std::vector<const Nic*>& nics) {
  NicReach reach;
  for (const Nic* nic : nics) {
    reach.from_cpus = std::min(reach.from_cpus, topology.distance(cpus, nic->location));
    if (gpu == nullptr) continue;
    reach.from_gpu = std::min(reach.from_gpu, path_between(*gpu, nic->location).type);
  }
  return reach;
}

void check_nics_of(const Standing& standing, const Placement& rank,
                   const std::vector<const Nic*>& on_offer, Verdicts& verdicts) {
  const Topology& topology = standing.topology;
  std::vector<const Nic*> nics;
  for (const PlacedNic& placed : rank.nics) {
    if (const Nic* nic = find_nic(topology, placed.name)) nics.push_back(nic);
  }
  const PciLocation* gpu = nic_anchor(topology, rank);
  const NicReach now = reach_of(topology, rank.cpus, gpu, nics);
  const NicReach best = reach_of(topology, rank.cpus, gpu, on_offer);

  // A NIC that is right for the GPU is right: the fault, if any, is then gpu-remote.
  const bool gpu_could_gain = best.from_gpu < now.from_gpu && now.from_gpu != PathType::dis;
  const bool suits_gpu = now.from_gpu != PathType::dis && !gpu_could_gain;
  const bool cpus_could_gain = best.from_cpus < now.from_cpus && now.from_cpus != Distance::unknown;
  const bool in_use = names_a_nic(topology, standing.ranks[rank.local_rank]);
  const bool avoidable = in_use && cpus_could_gain && !suits_gpu;

  if (avoidable || now.from_cpus == Distance::remote) {
    verdicts.add("nic-remote", {rank.local_rank}, avoidable,
                 fmt::format("{} is on another {} than their CPUs",
                             in_use ? "the NIC in use" : "the NIC that suits them best",
                             now.from_cpus == Distance::remote ? "socket" : "NUMA node"));
  }
  if (gpu_could_gain) {
    verdicts.add("gpu-nic-remote", {rank.local_rank}, in_use,
                 fmt::format("the path from their GPU to their NIC is {}; another NIC has {}",
                             to_string(now.from_gpu), to_string(best.from_gpu)));
  } else if (now.from_gpu == PathType::sys) {
    verdicts.add("gpu-nic-remote", {rank.local_rank}, false,
                 "no NIC is on their GPU's NUMA node, so its traffic crosses to another");
  }
}

}  // namespace

void check_nics(const Standing& standing, Verdicts& verdicts) {
  const std::vector<const Nic*> on_offer = default_nics(standing.topology);
  for (const Placement& rank : standing.now) check_nics_of(standing, rank, on_offer, verdicts);
}

}  // namespace rankfit
