#include "core/node/spill.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace rankfit {
namespace {

enum class Reach { domain, package, machine };

void draw(const Topology& topology, Units& free, Shortfall& rank, Reach reach) {
  const Core& home = topology.cores()[rank.home_core];
  std::vector<Unit*> candidates;
  for (Unit& unit : free) {
    const Core& core = topology.cores()[unit.core];
    const bool in_reach =
        reach == Reach::machine ||
        (reach == Reach::package ? core.package == home.package : core.domain == home.domain);
    if (in_reach && (rank.cpuset->empty() || rank.cpuset->includes(unit.cpus)))
      candidates.push_back(&unit);
  }
  // One neighbouring node is used up before the next is touched.
  std::ranges::sort(candidates, {}, [&](const Unit* unit) {
    const int domain = topology.cores()[unit->core].domain;
    return std::tuple(unit->efficiency, std::abs(domain - home.domain), domain,
                      std::abs(unit->core - rank.home_core), unit->core);
  });
  candidates.resize(std::min<std::size_t>(candidates.size(), rank.missing));
  for (Unit* unit : candidates) {
    *rank.cpus |= std::exchange(unit->cpus, {});
    --rank.missing;
  }
  std::erase_if(free, [](const Unit& unit) { return unit.cpus.empty(); });
}

}  // namespace

bool spill(const Topology& topology, const CpuSet& free, std::span<Shortfall> ranks) {
  Units units = units_of(topology, free, Grain::cores);
  std::ranges::stable_sort(ranks, {}, &Shortfall::home_core);
  for (const Reach reach : {Reach::domain, Reach::package, Reach::machine}) {
    for (Shortfall& rank : ranks) {
      if (rank.missing > 0) draw(topology, units, rank, reach);
    }
  }
  return std::ranges::all_of(ranks, [](const Shortfall& rank) { return rank.missing <= 0; });
}

}  // namespace rankfit
