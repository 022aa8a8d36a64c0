#pragma once

// Another process's GPUs, told without starting a driver.

#include <rankfit/sources.hpp>
#include <set>

#include "backends/topology_source/sysfs/tree.hpp"
#include "base/environment.hpp"

namespace rankfit {

/// The GPUs whose device files are among `files`, ascending.
std::vector<GpuId> gpus_behind(const sysfs::Tree& root, const Topology& machine,
                               const std::set<std::string>& files);

/// What a process with this environment sees, where CUDA is taken to count in PCI order. Its device
/// cgroup cannot be read, and may have renumbered the GPUs: if it has `used` some that the
/// variables do not name, those are the answer.
VisibleGpus gpus_seen_with(const std::string& root, const Topology& machine,
                           const Environment& environment, const std::vector<GpuId>& used);

}  // namespace rankfit
