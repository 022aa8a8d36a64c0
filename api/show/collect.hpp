#pragma once

#include <functional>
#include <rankfit/communicator.hpp>

#include "api/show/job_report.hpp"

namespace rankfit {

struct CollectOptions {
  LayoutOptions layout;  ///< `several_nodes` also holds wherever the ranks are on several
  bool draw = false;
};

/// Collective. Each rank observes itself; the first rank of each node reads the machine and audits
/// the node; rank 0 alone gets the result. A failure anywhere is the same error everywhere.
std::optional<JobReport> collect_report(Communicator& job, const TopologySource& machine,
                                        const std::function<RankReport()>& observe,
                                        CollectOptions options);

}  // namespace rankfit
