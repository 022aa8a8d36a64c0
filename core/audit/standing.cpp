#include "core/audit/standing.hpp"

#include <algorithm>
#include <map>

#include "core/node/decide.hpp"

namespace rankfit {
namespace {

struct Sighting {
  VisibleGpu gpu;
  int ranks = 0;
  bool at_one_ordinal = true;
  int ordinal = 0;
};

using Sightings = std::map<GpuKey, Sighting>;

Sightings sightings_of(std::span<const RankState> ranks) {
  Sightings sightings;
  for (const RankState& rank : ranks) {
    for (int ordinal = 0; const VisibleGpu& gpu : rank.devices.gpus) {
      Sighting& sighting = sightings[key_of(gpu)];
      if (sighting.ranks++ == 0) sighting = {gpu, 1, true, ordinal};
      sighting.at_one_ordinal = sighting.at_one_ordinal && sighting.ordinal == ordinal;
      ++ordinal;
    }
  }
  return sightings;
}

/// A program cannot be asked which GPU it drives, but what it was shown tells the intent.
enum class GpuUse {
  all,     ///< it alone was shown these
  first,   ///< the ranks were shown lists in different orders, each with its own GPU first
  modulo,  ///< nothing tells the ranks apart
};

GpuUse gpu_use(const RankState& rank, const Sightings& sightings, bool only_rank) {
  const auto all_are = [&](auto test) {
    return std::ranges::all_of(
        rank.devices.gpus, [&](const VisibleGpu& gpu) { return test(sightings.at(key_of(gpu))); });
  };
  if (rank.devices.gpus.size() <= 1) return GpuUse::all;
  if (!only_rank && all_are([](const Sighting& gpu) { return gpu.ranks == 1; })) return GpuUse::all;
  return all_are([](const Sighting& gpu) { return gpu.at_one_ordinal; }) ? GpuUse::modulo
                                                                         : GpuUse::first;
}

std::vector<PlacedGpu> driven_gpus(const Topology& topology, const RankState& rank, GpuUse use,
                                   int local_rank) {
  const int visible = static_cast<int>(rank.devices.gpus.size());
  const int first = use == GpuUse::modulo ? local_rank % visible : 0;
  const int end = use == GpuUse::all ? visible : first + 1;
  std::vector<PlacedGpu> gpus;
  for (int ordinal = first; ordinal < end; ++ordinal) {
    const VisibleGpu& gpu = rank.devices.gpus[ordinal];
    gpus.push_back({.id = gpu.id, .ordinal = ordinal, .vendor = gpu.vendor, .uuid = gpu.uuid});
    if (const PciLocation* location = locate(topology, gpu.id)) {
      gpus.back().distance = topology.distance(rank.process.cpus, *location);
      gpus.back().numa = location->numa;
    }
  }
  return gpus;
}

Path path_to_nic(const Topology& topology, const Placement& rank, const Nic& nic) {
  const PciLocation* gpu = nic_anchor(topology, rank);
  if (gpu != nullptr) return path_between(*gpu, nic.location);
  Path path = path_from_memory(std::nullopt, nic.location);
  if (topology.distance(rank.cpus, nic.location) != Distance::local) path.type = PathType::sys;
  return path;
}

std::vector<PlacedNic> nics_in_use(const Topology& topology, const RankState& state,
                                   const Placement& rank) {
  std::vector<PlacedNic> nics;
  for (const std::string& name : state.nics) {
    const Nic* nic = find_nic(topology, name);
    if (nic == nullptr || std::ranges::count(nics, nic->name, &PlacedNic::name) > 0) continue;
    const Path path = path_to_nic(topology, rank, *nic);
    nics.push_back({nic->name, nic->location.address(), path.type, path.mbps, nic->fabric});
  }
  return nics;
}

/// The pick's NICs, for ranks that are shown only the GPU that they drive.
void add_nics(Standing& standing) {
  std::vector<RankFacts> facts;
  for (const Placement& rank : standing.now) {
    const RankState& state = standing.ranks[rank.local_rank];
    facts.push_back({state.rank, state.process, {.state = state.devices.state}});
    if (rank.gpus.empty()) continue;
    facts.back().devices.gpus = {state.devices.gpus[nearest_gpu(rank)->ordinal]};
  }
  const Plan nearest = decide(standing.topology, facts, CpuPolicy::keep, {});
  for (Placement& rank : standing.now) {
    rank.nics = nics_in_use(standing.topology, standing.ranks[rank.local_rank], rank);
    if (rank.nics.empty()) rank.nics = nearest.ranks[rank.local_rank].nics;
  }
}

/// A fresh launch could show any rank any of the job's GPUs, and bind it anywhere in the cpuset.
std::vector<Placement> best_reachable(const Standing& standing) {
  const VisibleGpus devices{DriverState::ready, standing.seen};
  std::vector<RankFacts> facts;
  std::size_t gpus_each = standing.seen.size();
  for (const Placement& rank : standing.now) {
    facts.push_back({rank.rank, {rank.host, standing.allowed, standing.allowed}});
    if (rank.gpus.empty()) continue;  // it may well be meant to have none
    facts.back().devices = devices;
    gpus_each = std::min(gpus_each, rank.gpus.size());
  }
  const PlanOptions options{.gpus_per_rank = std::max(1, static_cast<int>(gpus_each)),
                            .oversubscribe = true};
  if (standing.topology.knows_cores()) {
    return decide(standing.topology, facts, CpuPolicy::widen, options).ranks;
  }
  // No plan can be made without cores, but GPUs can still change hands.
  for (const Placement& rank : standing.now) facts[rank.local_rank].process.cpus = rank.cpus;
  return decide(standing.topology, facts, CpuPolicy::keep, {.gpus_per_rank = options.gpus_per_rank})
      .ranks;
}

}  // namespace

const PciLocation* nic_anchor(const Topology& topology, const Placement& rank) {
  const PlacedGpu* gpu = nearest_gpu(rank);
  return gpu == nullptr ? nullptr : locate(topology, gpu->id);
}

const Nic* find_nic(const Topology& topology, std::string_view name) {
  const auto nic =
      std::ranges::find_if(topology.nics(), [&](const Nic& one) { return one.answers_to(name); });
  return nic == topology.nics().end() ? nullptr : &*nic;
}

bool names_a_nic(const Topology& topology, const RankState& rank) {
  return std::ranges::any_of(
      rank.nics, [&](const std::string& name) { return find_nic(topology, name) != nullptr; });
}

Standing find_standing(const Topology& topology, std::span<const RankState> ranks) {
  Standing standing{topology, ranks};
  const Sightings sightings = sightings_of(ranks);
  for (const auto& [key, sighting] : sightings) standing.seen.push_back(sighting.gpu);
  for (int local_rank = 0; const RankState& rank : ranks) {
    const GpuUse use = gpu_use(rank, sightings, ranks.size() == 1);
    standing.assumed_modulo = standing.assumed_modulo || use == GpuUse::modulo;
    standing.allowed |= rank.process.allowed | rank.process.cpus;
    standing.now.push_back({.rank = rank.rank,
                            .host = rank.process.host,
                            .local_rank = local_rank,
                            .cpus = rank.process.cpus,
                            .numa = topology.numa_of(rank.process.cpus),
                            .gpus = driven_gpus(topology, rank, use, local_rank)});
    ++local_rank;
  }
  standing.allowed = standing.allowed & topology.cpus();
  standing.allowed_cores = static_cast<int>(topology.cores_of(standing.allowed).size());
  add_nics(standing);
  standing.best = best_reachable(standing);
  return standing;
}

}  // namespace rankfit
