#pragma once

#include <rankfit/options.hpp>
#include <span>
#include <vector>

namespace rankfit {

/// The part of `offered` that the options leave. Isolated CPUs count only if the options list the
/// CPUs, or if there are no others. It is an Error if nothing is left, if the options name a CPU
/// that the machine lacks, or if the source names no cores.
CpuSet usable_cpus(const Topology& topology, const CpuSet& offered, const PlanOptions& options);

/// The parts of `pool` in each NUMA node. With `ordinary_only` it leaves out the nodes that have
/// under a quarter of the largest one's CPUs: those are the system's own, as on the A64FX.
std::vector<CpuSet> by_numa_node(const Topology& topology, const CpuSet& pool, bool ordinary_only);

enum class Grain { cores, threads };

/// What is handed out whole: the usable threads of a core, or one thread.
struct Unit {
  CpuSet cpus;
  int core = 0;
  int block = 0;  ///< what shares should not straddle: a core's L3, or a thread's core
  bool efficiency = false;
};

/// Units in logical order.
using Units = std::vector<Unit>;

Units units_of(const Topology& topology, const CpuSet& cpus, Grain grain);

}  // namespace rankfit
