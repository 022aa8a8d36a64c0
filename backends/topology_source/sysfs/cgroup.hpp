#pragma once

#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit::sysfs {

/// The CPUs that this process's cpuset permits, under cgroup v1 or v2; none where that cannot be
/// told. On most machines it reads two files.
std::optional<CpuSet> cgroup_cpus(const Tree& tree);

}  // namespace rankfit::sysfs
