// bench_sysfs ROOT time|check|rankfit|hwloc: reading a sys/ tree, beside hwloc on the same one. It
// checks that both find the same machine, then times them, stops, or runs one of them once more.
#include "backends/topology_source/sysfs/sysfs.hpp"

#include <hwloc.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "benchmarks/support/timings.hpp"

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
  rankfit::sysfs::Scan scan;
  return rankfit::Topology(rankfit::sysfs::read_machine(rankfit::sysfs::Tree(root), scan));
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

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: bench_sysfs ROOT time|check|rankfit|hwloc");
  // hwloc reads the tree alone, as rankfit does: no plugins, and no questions to this processor.
  ::setenv("HWLOC_FSROOT", argv[1], 1);
  ::setenv("HWLOC_COMPONENTS", "linux,stop", 1);
  ::setenv("HWLOC_PLUGINS_PATH", "", 1);
  if (!contenders_agree(argv[1])) throw std::runtime_error("rankfit and hwloc disagree");
  const auto ours = [&] { read_tree(argv[1]); };
  const auto theirs = [] { hwloc_topology_load(unloaded_hwloc().get()); };
  const std::string_view task = argv[2];
  if (task == "rankfit") ours();
  if (task == "hwloc") theirs();
  if (task != "time") return 0;

  rankfit::benchmarks::Timings timings;
  timings.add("rankfit", ours);
  timings.add("hwloc", theirs);
  timings.run(0.2);
  rankfit::benchmarks::report_speedup("reading the 128-core Arm sysfs snapshot",
                                      "`hwloc_topology_load` on the same tree", 5,
                                      timings.seconds("rankfit"), timings.seconds("hwloc"));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
