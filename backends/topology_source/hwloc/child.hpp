#pragma once

#include <functional>
#include <rankfit/topology.hpp>

namespace rankfit::hwloc {

/// Runs `read` in a forked child that has no environment, prints nothing and is stopped after a
/// minute. Its failure or its death is an Error of kind input.
MachineFacts read_in_child(const std::function<MachineFacts()>& read);

}  // namespace rankfit::hwloc
