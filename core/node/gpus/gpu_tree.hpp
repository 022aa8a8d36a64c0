#pragma once

// What the machine's tree says of its GPUs: packages, then NUMA nodes, host bridges, PCIe switches
// and cards.

#include <rankfit/topology.hpp>
#include <span>

#include "core/node/binding.hpp"

namespace rankfit {

/// The index of the GPU's package, or -1 if that is not known.
int package_of(const Topology& topology, const Gpu& gpu);

/// Each GPU's position in an order whose every beginning is spread evenly over the tree.
std::vector<int> spread_positions(const Topology& topology, std::span<const Gpu> gpus);

/// The matcher's tiers that fill whole GPUs first, and then MIG instances from each GPU in turn.
/// Empty without MIG instances. The GPUs are in PCI order.
std::vector<int> mig_tiers(std::span<const Gpu> gpus);

/// The matcher's preferences that give the first `positions` one rank more, where `ranks` do not
/// divide evenly.
std::vector<int> preference_by(std::span<const int> positions, std::int64_t ranks);

/// Sets of `size` out of the `usable` GPUs, each inside the lowest branch that has enough. They are
/// disjoint, unless `ranks` ranks would then share some GPUs while others idle; in that case there
/// is a set for each rank, and the loads are even.
std::vector<GpuSet> sets_by_tree(const Topology& topology, std::span<const Gpu> gpus,
                                 std::vector<int> usable, int size, int ranks);

}  // namespace rankfit
