#pragma once

#include <vector>

#include "core/launch/launcher.hpp"
#include "core/pipeline.hpp"

namespace rankfit::cli {

/// What the user should change on the launcher's command line. Pure, and the same on each rank.
std::vector<Finding> launch_advice(const NodeOutcome& node, const Environment& inherited,
                                   LauncherKind launcher, const PlaceOptions& options);

}  // namespace rankfit::cli
