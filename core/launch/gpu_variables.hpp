#pragma once

#include <span>

#include "core/launch/program_environment.hpp"

namespace rankfit {

/// The vendor's variables that show a rank these of its ordinals, in this order. A GPU that cannot
/// be named gives a finding instead.
EnvironmentChanges gpu_variables(const NodeOutcome& node, int local_rank,
                                 std::span<const int> shown, const Environment& inherited,
                                 GpuNames names);

}  // namespace rankfit
