#pragma once

#include "api/scenario/scenario.hpp"
#include "api/show/job_report.hpp"

namespace rankfit {

/// The report that the scenario's ranks would make. Repeats of a node are audited once.
JobReport report_scenario(std::span<const ScenarioNode> scenario, LayoutOptions options, bool draw);

}  // namespace rankfit
