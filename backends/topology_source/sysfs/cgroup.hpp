#pragma once

#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit::sysfs {

/// The CPUs that this process's cpuset permits, under cgroup v1 or v2; none where that cannot be
/// told. On most machines it reads two files.
std::optional<CpuSet> cgroup_cpus(const Tree& tree);

/// The CPUs' worth of time that a process's cgroup allows, or the tightest of its ancestors.
/// `process` is its folder in proc/.
std::optional<double> cgroup_quota(const Tree& tree, const std::string& process = "self");

}  // namespace rankfit::sysfs
