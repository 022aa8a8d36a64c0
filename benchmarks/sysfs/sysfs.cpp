// bench_sysfs ROOT: reading a sys/ tree, beside hwloc_topology_load on the same one. It first
// checks that both find the same machine.
#include "backends/sysfs/sysfs.hpp"

#include <benchmark/benchmark.h>
#include <hwloc.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>

namespace {

using HwlocTopology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

/// Set up to find what rankfit does: disallowed CPUs, and GPUs and NICs.
HwlocTopology unloaded_hwloc() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  return {topology, hwloc_topology_destroy};
}

rankfit::Topology read_tree(const char* root) {
  return rankfit::Topology(rankfit::sysfs::read_machine(rankfit::sysfs::Tree(root)));
}

bool contenders_agree(const char* root) {
  const rankfit::Topology ours = read_tree(root);
  const HwlocTopology theirs = unloaded_hwloc();
  const auto has = [&](hwloc_obj_type_t type, auto count) {
    return hwloc_get_nbobjs_by_type(theirs.get(), type) == static_cast<int>(count);
  };
  return hwloc_topology_load(theirs.get()) == 0 && has(HWLOC_OBJ_PU, ours.cpus().size()) &&
         has(HWLOC_OBJ_CORE, ours.cores().size()) &&
         has(HWLOC_OBJ_L3CACHE, ours.l3_caches().size()) &&
         has(HWLOC_OBJ_PACKAGE, ours.packages().size());
}

void time_rankfit(benchmark::State& state, const char* root) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(read_tree(root));
}

void time_hwloc(benchmark::State& state) {
  while (state.KeepRunning()) {
    state.PauseTiming();
    HwlocTopology topology = unloaded_hwloc();
    state.ResumeTiming();
    hwloc_topology_load(topology.get());
    state.PauseTiming();
    topology.reset();
    state.ResumeTiming();
  }
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw std::invalid_argument("usage: bench_sysfs ROOT [--benchmark_...]");
  // hwloc reads the tree alone, as rankfit does: no plugins, and no questions to this processor.
  ::setenv("HWLOC_FSROOT", argv[1], 1);
  ::setenv("HWLOC_COMPONENTS", "linux,stop", 1);
  ::setenv("HWLOC_PLUGINS_PATH", "", 1);
  if (!contenders_agree(argv[1])) throw std::runtime_error("rankfit and hwloc disagree");
  benchmark::RegisterBenchmark("rankfit", time_rankfit, argv[1]);
  benchmark::RegisterBenchmark("hwloc", time_hwloc);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
