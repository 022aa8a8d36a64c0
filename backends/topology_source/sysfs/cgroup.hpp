#pragma once

#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit::sysfs {

/// The CPUs that this process's cpuset permits, under cgroup v1 or v2; none where that cannot be
/// told. On most machines it reads two files.
std::optional<CpuSet> cgroup_cpus(const Tree& tree);

/// The CPUs' worth of time that a process's cgroup allows, or the tightest of its ancestors.
/// `process` is its folder in proc/.
std::optional<double> cgroup_quota(const Tree& tree, const std::string& process = "self");

/// The bytes that this process's cgroup and its ancestors still allow, if one has a limit. Cached
/// files count as free.
std::optional<std::size_t> cgroup_free_memory(const Tree& tree);

}  // namespace rankfit::sysfs
