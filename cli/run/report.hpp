#pragma once

#include "core/launch/run.hpp"

namespace rankfit::cli {

/// A line for each finding, with its host and local ranks.
std::string finding_lines(const RunDecision& decision, const std::vector<Finding>& findings);

/// What the node's first rank prints: the table if it was asked for, else the warnings and advice.
std::string render_run_report(const RunDecision& decision);

}  // namespace rankfit::cli
