#pragma once

#include "core/launch/program_environment.hpp"

namespace rankfit {

/// Add the variable that steers UCX, or libfabric, to the rank's NICs. A NIC for which the
/// transport has no name is a finding.
void steer_ucx(EnvironmentChanges& changes, const Placement& placement, OptionStyle style);
void steer_ofi(EnvironmentChanges& changes, const Placement& placement, OptionStyle style);

}  // namespace rankfit
