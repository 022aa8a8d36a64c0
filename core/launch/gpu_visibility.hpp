#pragma once

#include "core/launch/program_environment.hpp"

namespace rankfit {

/// The part of program_environment() that chooses which GPUs the program sees.
EnvironmentChanges gpu_visibility(const NodeOutcome& node, int local_rank,
                                  const Environment& inherited, LauncherKind launcher,
                                  const EnvironmentRequest& request);

}  // namespace rankfit
