#pragma once

#include <chrono>
#include <functional>
#include <rankfit/communicator.hpp>

#include "core/audit/job_report.hpp"

namespace rankfit {

/// Waits until all the ranks of the node have called it, and tells each the same moment to start.
using StartTogether = std::function<std::chrono::system_clock::time_point()>;

/// Runs this rank's trial, and calls the second argument exactly once. It is empty if nothing is to
/// be measured.
using MeasureRank = std::function<RankMeasurement(const Trial&, const StartTogether&)>;

/// Collective. Each rank observes itself; the first rank of each node reads the machine and audits
/// the node; rank 0 alone gets the result. A failure anywhere is the same error everywhere.
std::optional<JobReport> collect_report(Communicator& job, const TopologySource& machine,
                                        const std::function<RankReport()>& observe,
                                        AuditRequest request, const DrawNode& draw = {},
                                        const MeasureRank& measure = {});

/// The same within one node, whose ranks all get its audit.
Audit collect_audit(Communicator& node, const TopologySource& machine,
                    const std::function<RankReport()>& observe, const AuditRequest& request);

}  // namespace rankfit
