#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <memory>
#include <rankfit/sources.hpp>

namespace rankfit {

/// This process on this machine. RANKFIT_TOPOLOGY, if set, describes the machine instead of sysfs,
/// or, if it names an NCCL file, says where this machine's devices sit. The process's host, masks
/// and cpuset are the real ones even then. Only topology_with_links() starts NVML.
///
/// Several threads may use the source at once, as long as none changes the environment.
RANKFIT_API std::unique_ptr<TopologySource> live_topology();

}  // namespace rankfit

#endif
