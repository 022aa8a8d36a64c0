#pragma once

#include "api/show/node_report.hpp"
#include "base/environment.hpp"

namespace rankfit {

/// Adds the notes that only a running job's ranks can give: the cores and GPUs that the job holds
/// and does not use, and pages that lie far from their rank. `environment` is one rank's.
void add_what_is_unused(NodeLayout& layout, const Topology& topology,
                        const std::vector<RankReport>& ranks, const Environment& environment);

}  // namespace rankfit
