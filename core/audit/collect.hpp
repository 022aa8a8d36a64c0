#pragma once

#include <functional>
#include <rankfit/communicator.hpp>

#include "core/audit/job_report.hpp"

namespace rankfit {

/// Collective. Each rank observes itself; the first rank of each node reads the machine and audits
/// the node; rank 0 alone gets the result. A failure anywhere is the same error everywhere.
std::optional<JobReport> collect_report(Communicator& job, const TopologySource& machine,
                                        const std::function<RankReport()>& observe,
                                        AuditRequest request, const DrawNode& draw = {});

/// The same within one node, whose ranks all get its audit.
Audit collect_audit(Communicator& node, const TopologySource& machine,
                    const std::function<RankReport()>& observe, const AuditRequest& request);

}  // namespace rankfit
