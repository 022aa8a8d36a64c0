#pragma once

#include <optional>

#include "core/launch/launcher.hpp"
#include "core/pipeline.hpp"

namespace rankfit {

/// A warning that names the launcher's flag, if its default binding left most of the job's CPUs
/// out of what the node's ranks hold.
std::optional<Finding> narrow_binding(const NodeOutcome& node, const Environment& inherited,
                                      LauncherKind launcher);

/// A warning if the ranks keep fewer than half of their step's cores, and did not ask for that.
std::optional<Finding> cores_given_up(const NodeOutcome& node, const PlanOptions& options);

/// A warning for workers that end up on one GPU. `is_worker` is as in Options.
std::optional<Finding> stacked_workers(const NodeOutcome& node, LauncherKind launcher,
                                       bool is_worker, CpuPolicy policy);

}  // namespace rankfit
