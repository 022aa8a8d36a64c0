#pragma once

#include <memory>
#include <rankfit/sources.hpp>

namespace rankfit {

/// This process on this machine. RANKFIT_TOPOLOGY, if set, describes the machine instead of sysfs;
/// the process's host, masks and cpuset are the real ones even then.
RANKFIT_API std::unique_ptr<TopologySource> live_topology();

}  // namespace rankfit
