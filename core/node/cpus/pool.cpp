#include "core/node/cpus/pool.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "core/options/spelling.hpp"

namespace rankfit {
namespace {

void require_present(const Topology& topology, std::string_view option, const CpuSet& cpus) {
  if (topology.cpus().includes(cpus)) return;
  refuse("{}: the machine has no CPU {}; it has {}", option, to_string(cpus - topology.cpus()),
         to_string(topology.cpus()));
}

}  // namespace

CpuSet usable_cpus(const Topology& topology, const CpuSet& offered, const PlanOptions& options) {
  if (!topology.knows_cores()) {
    refuse(
        "the topology lists no cores, so two ranks could be given threads of one core; plan from "
        "the machine itself, a capture of it or a whole lstopo file");
  }
  CpuSet usable = offered & topology.cpus();
  if (options.cpus) {
    require_present(topology, spell(options.style, "cpus"), *options.cpus);
    usable = usable & *options.cpus;
  }
  require_present(topology, spell(options.style, "reserve"), options.reserve);
  CpuSet left_out;
  for (const int core : topology.cores_of(options.reserve)) left_out |= topology.cores()[core].cpus;
  if (options.no_smt) {
    for (const Unit& core : units_of(topology, usable, Grain::cores))
      left_out |= core.cpus - CpuSet{core.cpus.first()};
  }
  usable = usable - left_out;
  if (usable.empty()) {
    refuse(
        "no CPU is left to place ranks on: the allowed CPUs are {}, and {}, {} or the topology "
        "exclude all of them",
        to_string(offered), spell(options.style, "cpus"), spell(options.style, "reserve"));
  }
  // The kernel moves no thread to or from an isolated CPU, so one in a mask would only idle.
  CpuSet scheduled = usable - topology.facts().isolated_cpus;
  if (!options.cpus && !scheduled.empty()) return scheduled;
  return usable;
}

std::vector<CpuSet> by_numa_node(const Topology& topology, const CpuSet& pool, bool ordinary_only) {
  int largest = 0;
  for (const NumaDomain& domain : topology.domains()) {
    if (ordinary_only && domain.cpus.intersects(pool))
      largest = std::max(largest, domain.cpus.size());
  }
  std::vector<CpuSet> parts;
  for (const NumaDomain& domain : topology.domains()) {
    if (domain.cpus.intersects(pool) && 4 * domain.cpus.size() >= largest)
      parts.push_back(domain.cpus & pool);
  }
  return parts;
}

Units units_of(const Topology& topology, const CpuSet& cpus, Grain grain) {
  const std::vector<int> cores = topology.cores_of(cpus);
  Units units;
  units.reserve(cores.size());
  for (const int index : cores) {
    const Core& core = topology.cores()[index];
    CpuSet threads = cpus.includes(core.cpus) ? core.cpus : core.cpus & cpus;
    if (grain == Grain::cores) {
      units.push_back({std::move(threads), index, core.l3, core.efficiency});
    } else {
      for (const int cpu : threads.to_vector())
        units.push_back({{cpu}, index, index, core.efficiency});
    }
  }
  return units;
}

}  // namespace rankfit
