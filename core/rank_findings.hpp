#pragma once

// What a rank is told about its placement.

#include <rankfit/place.hpp>
#include <vector>

namespace rankfit {

/// The findings that name this rank. Those that name none go to the plan's first rank.
std::vector<Finding> findings_for(const Plan& plan, const Placement& rank);

/// Throws an Error of kind device if the rank has no GPU, with the reason from its findings.
void require_gpu(const Placement& placement);

/// Tells the callback of one of a rank's findings.
void log_finding(int rank, const Finding& finding, const LogCallback& log);

/// Tells it of the placement, and then of each finding.
void log_placement(const Placement& rank, const LogCallback& log);

}  // namespace rankfit
