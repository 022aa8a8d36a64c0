#pragma once

#include <rankfit/sources.hpp>

#include "backends/topology_source/sysfs/scan.hpp"
#include "core/audit/rank_report.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit {

/// The host, masks and cpuset of this process, and what its launcher says of the node.
ProcessFacts live_process_facts(const Environment& environment, const AncestryReader& read_ancestry,
                                sysfs::Scan& scan);

/// Adds this thread's memory policy, and the NUMA nodes that its cpuset permits.
void observe_memory(RankReport& report);

}  // namespace rankfit
