#pragma once

#include <string_view>
#include <vector>

#include "core/job/host_entry.hpp"

namespace rankfit {

/// Reads the hostfiles of Open MPI, MPICH, Grid Engine, LSF and Torque, and ranges as in n[01-04].
/// Each host comes once: the slots of its lines add up, and
/// a name that is repeated without a count has a slot for each time.
std::vector<HostEntry> parse_hostfile(std::string_view text);

}  // namespace rankfit
