#include <fmt/format.h>

#include <algorithm>

#include "core/audit/checks.hpp"
#include "core/node/nic_loads.hpp"
#include "topology/nic_capacity.hpp"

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

/// The index of the offer that is this NIC, or whose wire it shares as a virtual function.
std::optional<int> offer_for(const Nic& nic, const std::vector<const Nic*>& on_offer) {
  auto offer = std::ranges::find(on_offer, &nic);
  if (offer == on_offer.end() && nic.physical_function)
    offer = std::ranges::find(on_offer, *nic.physical_function,
                              [](const Nic* other) { return other->location.address(); });
  return offer == on_offer.end() ? std::nullopt
                                 : std::optional(static_cast<int>(offer - on_offer.begin()));
}

bool is_down(const Nic& nic, int port) {
  const auto used = std::ranges::find(nic.ports, port, &NicPort::number);
  return used != nic.ports.end() && used->state == PortState::down;
}

/// Why a plan would not give this NIC, which is not on offer, where it has `best`.
std::string why_not_offered(const Nic& nic, const Nic& best) {
  if (nic.management) return "manages NVSwitches and reaches no other node";
  if (nic.megabits() > 0 && nic.megabits() < best.megabits())
    return fmt::format("runs at {:g} Gb/s, and {} at {:g}", nic.megabits() / 1e3, best.name,
                       best.megabits() / 1e3);
  if (nic.fabric != best.fabric)
    return fmt::format("is on {}, and a plan would take {}", to_string(nic.fabric),
                       to_string(best.fabric));
  return fmt::format("has a narrower PCIe link than {}", best.name);
}

void check_rates_of(const PlacedNode& node, const Placement& rank,
                    const std::vector<const Nic*>& on_offer, Faults& faults) {
  const Nic& best = *std::ranges::max(on_offer, {}, capacity_of);
  const auto nic_of = [&](const PlacedNic& placed) -> const Nic& {
    return *find_nic(node.topology(), placed.name)->nic;
  };
  const bool has_good_one = std::ranges::any_of(rank.nics, [&](const PlacedNic& placed) {
    return offer_for(nic_of(placed), on_offer).has_value();
  });
  for (const PlacedNic& placed : rank.nics) {
    const Nic& nic = nic_of(placed);
    const bool down = is_down(nic, placed.port);
    // Transports are often given plain Ethernet too, for their first contact.
    const bool is_ethernet = nic.fabric == Fabric::ethernet && best.fabric != Fabric::ethernet;
    if ((!down && offer_for(nic, on_offer)) || (is_ethernet && has_good_one)) continue;
    // Of two fabrics that are as fast, only the site knows which one joins the nodes.
    const bool is_slower = capacity_of(&nic) > 0 && capacity_of(&nic) < capacity_of(&best);
    if (!down && !is_ethernet && !is_slower && !node.request.options.nics.empty()) continue;
    faults.add({"nic-slow",
                {rank.local_rank},
                fmt::format("{}, which they use, {}", nic.name,
                            down ? fmt::format("is down on port {}", placed.port)
                                 : why_not_offered(nic, best)),
                !down && !is_ethernet && !is_slower && !nic.management});
  }
}

/// A transport that is given several NICs chooses among them, so only ranks with one are blamed.
void check_nic_loads(const PlacedNode& node, const std::vector<const Placement*>& users,
                     const std::vector<NicOffer>& offers, const std::vector<const Nic*>& on_offer,
                     Faults& faults) {
  const Topology& topology = node.topology();
  const Classes channels = NicLoads(offers).channels();
  const auto offer_of = [&](const PlacedNic& placed) {
    return offer_for(*find_nic(topology, placed.name)->nic, on_offer);
  };
  std::vector<int> loads(channels.count(), 0);
  for (const Placement* rank : users) {
    for (const PlacedNic& placed : rank->nics) {
      if (const auto offer = offer_of(placed)) ++loads[channels.of[*offer]];
    }
  }
  for (const Placement* rank : users) {
    const auto own = rank->nics.size() == 1 ? offer_of(rank->nics.front()) : std::nullopt;
    if (!own) continue;
    const GpuLocations gpus = nearest_gpu_locations(topology, *rank);
    const NicNearness nearness = nearness_of(topology, rank->cpus, gpus, *on_offer[*own]);
    const int load = loads[channels.of[*own]];
    int lightest = load;
    for (std::size_t other = 0; other < on_offer.size(); ++other) {
      if (loads[channels.of[other]] < lightest &&
          nearness_of(topology, rank->cpus, gpus, *on_offer[other]) <= nearness)
        lightest = loads[channels.of[other]];
    }
    if (load - lightest < 2) continue;
    faults.add({"nic-uneven",
                {rank->local_rank},
                fmt::format("their NIC serves {} ranks while one that is as near serves {}", load,
                            lightest == 0 ? "none" : std::to_string(lightest))});
  }
}

}  // namespace

bool names_a_nic(const Topology& topology, const RankState& rank) {
  return std::ranges::any_of(
      rank.nics, [&](const std::string& name) { return find_nic(topology, name).has_value(); });
}

void check_nics(const PlacedNode& node, Faults& faults) {
  const std::vector<NicOffer> offers = offered_nics(node.topology(), node.request.options);
  std::vector<const Nic*> on_offer(offers.size());
  std::ranges::transform(offers, on_offer.begin(), &NicOffer::nic);
  std::vector<const Placement*> users;  // whose NICs are known
  for (const Placement& rank : node.ranks) {
    check_nics_of(node, rank, on_offer, faults);
    if (names_a_nic(node.topology(), node.states[rank.local_rank])) users.push_back(&rank);
  }
  if (offers.empty()) return;
  for (const Placement* rank : users) check_rates_of(node, *rank, on_offer, faults);
  check_nic_loads(node, users, offers, on_offer, faults);
}

}  // namespace rankfit
