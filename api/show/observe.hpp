#pragma once

#include "api/show/nics_in_use.hpp"
#include "api/show/node_report.hpp"

namespace rankfit {

/// Adds this thread's memory policy, and the NUMA nodes that its cpuset permits.
void observe_memory(RankReport& report);

/// What this process has. `threads` are the masks of its compute threads, if they are to be shown.
RankReport observe_process(int rank, const TopologySource& machine, NicsInUse nics,
                           std::vector<CpuSet> threads);

}  // namespace rankfit
