#pragma once

#include <optional>

#include "core/launch/launcher.hpp"
#include "core/pipeline.hpp"

namespace rankfit {

/// A warning that names the launcher's flag, if its default binding left most of the job's CPUs
/// out of what the node's ranks hold.
std::optional<Finding> narrow_binding(const NodeOutcome& node, const Environment& inherited,
                                      LauncherKind launcher);

}  // namespace rankfit
