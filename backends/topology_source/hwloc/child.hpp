#pragma once

#include "backends/topology_source/hwloc/messages.hpp"

namespace rankfit::hwloc {

/// Has libhwloc read the machine in a child process that prints nothing and is stopped after a
/// minute. Its failure or its death is an Error of kind input.
///
/// The child is the helper in libexec/, started with posix_spawn, so it inherits no lock and runs
/// no fork handler.
MachineFacts read_in_child(Request request);

}  // namespace rankfit::hwloc
