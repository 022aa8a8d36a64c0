#include <fmt/format.h>

#include <algorithm>

#include "core/audit/checks.hpp"
#include "core/node/nic_pick.hpp"

namespace rankfit {
namespace {

/// The best that some NICs offer one rank. A transport that is given several takes the nearest.
struct NicReach {
  Distance from_cpus = Distance::unknown;
  PathType from_gpu = PathType::dis;
};

NicReach reach_of(const Topology& topology, const CpuSet& cpus, const GpuLocations& gpus,
                  const std::vector<const Nic*>& nics) {
  NicReach reach;
  for (const Nic* nic : nics) {
    reach.from_cpus = std::min(reach.from_cpus, topology.distance(cpus, nic->location));
    for (const PciLocation* gpu : gpus)
      reach.from_gpu = std::min(reach.from_gpu, path_between(*gpu, nic->gpu_side()).type);
  }
  return reach;
}

void check_nics_of(const PlacedNode& node, const Placement& rank,
                   const std::vector<const Nic*>& on_offer, Faults& faults) {
  const Topology& topology = node.topology();
  std::vector<const Nic*> nics;
  for (const PlacedNic& placed : rank.nics) {
    if (const auto offer = find_nic(topology, placed.name)) nics.push_back(offer->nic);
  }
  const GpuLocations gpus = nearest_gpu_locations(topology, rank);
  const NicReach now = reach_of(topology, rank.cpus, gpus, nics);
  const NicReach best = reach_of(topology, rank.cpus, gpus, on_offer);

  // A NIC that is right for the GPU is right: the fault, if any, is then gpu-remote.
  const bool gpu_could_gain = best.from_gpu < now.from_gpu && now.from_gpu != PathType::dis;
  const bool suits_gpu = now.from_gpu != PathType::dis && !gpu_could_gain;
  const bool cpus_could_gain = best.from_cpus < now.from_cpus && now.from_cpus != Distance::unknown;
  const bool in_use = names_a_nic(topology, node.states[rank.local_rank]);
  const bool avoidable = in_use && cpus_could_gain && !suits_gpu;

  if (avoidable || now.from_cpus == Distance::remote) {
    faults.add({"nic-remote",
                {rank.local_rank},
                fmt::format("{} is on another {} than their CPUs",
                            in_use ? "the NIC in use" : "the NIC that suits them best",
                            now.from_cpus == Distance::remote ? "socket" : "NUMA node"),
                !avoidable});
  }
  if (gpu_could_gain) {
    faults.add({"gpu-nic-remote",
                {rank.local_rank},
                fmt::format("the path from their GPU to their NIC is {}; another NIC has {}",
                            to_string(now.from_gpu), to_string(best.from_gpu)),
                !in_use});
  } else if (now.from_gpu == PathType::sys) {
    faults.add({"gpu-nic-remote",
                {rank.local_rank},
                "no NIC is on their GPU's NUMA node, so its traffic crosses to another",
                true});
  }
}

}  // namespace

bool names_a_nic(const Topology& topology, const RankState& rank) {
  return std::ranges::any_of(
      rank.nics, [&](const std::string& name) { return find_nic(topology, name).has_value(); });
}

void check_nics(const PlacedNode& node, Faults& faults) {
  std::vector<const Nic*> on_offer;
  for (const NicOffer& offer : offered_nics(node.topology(), node.request.options))
    on_offer.push_back(offer.nic);
  for (const Placement& rank : node.ranks) check_nics_of(node, rank, on_offer, faults);
}

}  // namespace rankfit
