#pragma once

#include "api/show/nics_in_use.hpp"
#include "api/show/node_report.hpp"

namespace rankfit::cli {

/// What this process has. With `threads` it runs an OpenMP region, in which each thread reads its
/// own mask.
RankReport observe_process(int rank, const TopologySource& machine, NicsInUse nics, bool threads);

}  // namespace rankfit::cli
