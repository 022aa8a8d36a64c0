#pragma once

#include <rankfit/placement.hpp>
#include <span>
#include <string>

#include "cli/output/terminal.hpp"

namespace rankfit::cli {

struct PlanTableStyle {
  bool unfold = false;  ///< a block for every node, even for those that are alike
  /// A further column, with a cell for each of the plan's ranks.
  std::string extra_heading;
  std::vector<std::string> extra_cells;
};

/// A block for each layout of node, under the list of its hosts; then the findings.
std::string render_plan_table(const Plan& plan, const PlanTableStyle& style = {});

/// A paragraph for each finding.
std::string render_findings(std::span<const Finding> findings, bool colour = wants_colour());

}  // namespace rankfit::cli
