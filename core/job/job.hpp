#pragma once

#include <rankfit/plan.hpp>

namespace rankfit {

/// plan(), which also says how many times it had to solve a node.
Plan plan_job(const std::vector<Host>& hosts, std::optional<int> ranks, const PlanOptions& options,
              int& nodes_solved);

}  // namespace rankfit
