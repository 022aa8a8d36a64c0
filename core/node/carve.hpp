#pragma once

#include "core/node/pool.hpp"

namespace rankfit {

/// Cuts `share` units for each rank out of `units`, which must hold enough. Shares straddle no
/// block if that can be avoided, and each starts from the block of its rank's `near` CPUs (null for
/// none) where they name one. Otherwise ranks take units in order, performance cores first.
std::vector<CpuSet> carve(std::span<const Unit> units, int share,
                          std::span<const CpuSet* const> near);

/// Equal shares of `cpus`, in order: whole cores if there are enough, else threads of one core
/// each, with as few ranks on a core as can be. There must be a thread for each rank.
std::vector<CpuSet> split_evenly(const Topology& topology, const CpuSet& cpus, int ranks);

}  // namespace rankfit
