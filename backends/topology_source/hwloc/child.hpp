#pragma once

#include "backends/topology_source/hwloc/serve.hpp"

namespace rankfit::hwloc {

/// Has libhwloc read the machine in a child process that prints nothing and is stopped after a
/// minute. Its failure or its death is an Error of kind input.
MachineFacts read_in_child(Request request);

}  // namespace rankfit::hwloc
