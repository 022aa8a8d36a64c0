#pragma once

#include "core/compare/compare.hpp"

namespace rankfit::cli {

/// The findings, the kinds of node, and last the nodes to leave out.
std::string render_comparison(const Comparison& comparison, bool colour);

/// The option that keeps a job off the faulty nodes, under a line that says so; or nothing.
std::string render_exclusion(const Comparison& comparison);

/// One line for a comparison of one node, as a health check's reason.
std::string health_line(const Comparison& comparison);

}  // namespace rankfit::cli
