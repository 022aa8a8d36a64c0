#pragma once

#include "core/node/cpus/pool.hpp"

namespace rankfit {

struct ShareRequest {
  int units = 0;
  const CpuSet* near = nullptr;  ///< the CPUs nearest to the rank's GPU, if those are here
};

/// A share of `units` for each request; there must be enough. Shares straddle no block if that can
/// be avoided, and each starts from the block of its `near` CPUs where they name one. Otherwise
/// ranks take units in order, performance cores first.
std::vector<CpuSet> cut_shares(Units units, std::span<const ShareRequest> requests);

/// Equal shares of `cpus`, in order: whole cores if there are enough, else threads of one core
/// each, with as few ranks on a core as can be. There must be a thread for each rank.
std::vector<CpuSet> split_evenly(const Topology& topology, const CpuSet& cpus, int ranks);

/// split_evenly(), with the shares in the order of the requests' `near` CPUs.
std::vector<CpuSet> cut_thread_shares(const Topology& topology, const CpuSet& cpus,
                                      std::span<const ShareRequest> requests);

}  // namespace rankfit
