#pragma once

#include <rankfit/topology.hpp>

#include "backends/topology_source/sysfs/pci.hpp"

// The steps of read_machine.
namespace rankfit::sysfs {

/// The online CPUs, with their cores, caches and packages.
void read_cpus(const Tree& tree, MachineFacts& facts);

std::vector<NumaNode> read_nodes(const Tree& tree, const CpuSet& online);

std::optional<Nic> read_nic(const Tree& tree, PciBus& bus, const PciDevice& device);

}  // namespace rankfit::sysfs
