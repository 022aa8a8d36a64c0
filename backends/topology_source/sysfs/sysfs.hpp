#pragma once

#include <rankfit/topology.hpp>

#include "backends/topology_source/sysfs/tree.hpp"

namespace rankfit::sysfs {

/// The whole machine, but for its name. A tree without CPUs is an Error of kind input.
MachineFacts read_machine(const Tree& tree);

/// Saves what read_machine reads under `root` in `folder`, which must be new or empty: whole or not
/// at all, and with made-up values in place of GPU UUIDs and MAC addresses.
void capture(const std::string& root, const std::string& folder);

}  // namespace rankfit::sysfs
