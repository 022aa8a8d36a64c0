#pragma once

#include <memory>
#include <rankfit/sources.hpp>
#include <rankfit/topology.hpp>
#include <string>

#include "backends/topology_source/live/linux_machine.hpp"
#include "core/launch/holdings.hpp"

namespace rankfit {

/// The machine that `option` (--topology) names, else the one in RANKFIT_TOPOLOGY, else this one.
/// An NCCL file in the variable is laid over this machine. An error in its source names the
/// variable.
Topology chosen_topology(const std::string& option, Links links, sysfs::Scan* scan = nullptr);

/// live_topology() for one thread, which borrows what has been read of the machine and the process.
std::unique_ptr<TopologySource> live_topology(sysfs::Scan& scan, const StartedProcess& process);

/// Saves that same machine in `folder`. It must be this one or a folder with a sys/ tree.
void capture_chosen_topology(const std::string& option, const std::string& folder);

}  // namespace rankfit
