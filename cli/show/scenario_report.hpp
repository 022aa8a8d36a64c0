#pragma once

#include "cli/show/job_report.hpp"
#include "cli/show/options.hpp"

namespace rankfit::cli {

/// The report that the ranks of the options' scenario would make. Repeats of a node are audited
/// once.
JobReport report_scenario(const ShowOptions& options);

}  // namespace rankfit::cli
