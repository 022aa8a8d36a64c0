#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/audit/job_report.hpp"

namespace rankfit {

/// Nodes that are alike.
struct ScenarioNode {
  Topology topology;
  std::vector<std::string> hosts;
  std::vector<RankReport> ranks;  ///< of each host, without its name and their numbers
};

/// The report that the scenario's ranks would make. Repeats of a node are audited once.
JobReport report_scenario(std::span<const ScenarioNode> scenario, AuditRequest request,
                          const DrawNode& draw = {});

}  // namespace rankfit
