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

/// Whether its variables name a GPU by an index that Slurm did not give its step. A device cgroup
/// has then renumbered the GPUs, for all the tasks of the step.
bool shows_renumbered_gpus(const Environment& environment);

/// False for a process of a Slurm job whose variables tell of no GPU.
bool may_hold_gpus(const Environment& environment);

/// What a process with this environment sees, where CUDA is taken to count in PCI order. Its device
/// cgroup cannot be read, and may have renumbered the GPUs: if it has `used` some that the
/// variables do not name, those are the answer.
VisibleGpus gpus_seen_with(const std::string& root, const Topology& machine,
                           const Environment& environment, bool is_renumbered,
                           const std::vector<GpuId>& used);

}  // namespace rankfit
