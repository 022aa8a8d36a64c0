#pragma once

#include "backends/topology_source/hwloc/library.hpp"
#include "backends/topology_source/hwloc/messages.hpp"

namespace rankfit::hwloc {

inline constexpr unsigned time_limit_seconds = 60;

/// Loads the machine with libhwloc and writes the Answer to `pipe`. Only a process that ends right
/// after may call this: it frees nothing, may crash, and resets signals, output and environment.
void serve(const Request& request, const Library& library, int pipe);

}  // namespace rankfit::hwloc
