#pragma once

#include <rankfit/topology.hpp>

#include "backends/topology_source/sysfs/pci.hpp"

// The steps of read_machine.
namespace rankfit::sysfs {

CpuSet online_cpus(const Tree& tree);

/// The online CPUs, with their cores, caches and packages.
void read_cpus(const Tree& tree, const CpuSet& online, MachineFacts& facts);

std::vector<NumaNode> read_nodes(const Tree& tree, const CpuSet& online);

std::optional<Nic> read_nic(const Tree& tree, PciBus& bus, const PciDevice& device);

/// False only if the NIC has device files, the tree shows dev/, and none of them can be used. sysfs
/// lists the host's NICs in a container too.
bool may_open_nic(const Tree& tree, const PciDevice& device);

}  // namespace rankfit::sysfs
