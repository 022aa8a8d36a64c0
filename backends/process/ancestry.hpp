#pragma once

#include <string>
#include <vector>

#include "core/launch/launcher.hpp"

namespace rankfit {

/// This process's parent, then its parent, and so on as far as /proc shows them.
std::vector<Ancestor> process_ancestry();

/// Reads process_ancestry() when it is first called. Its copies share the answer, so only one
/// thread may use them.
AncestryReader ancestry_read_once();

/// detect_launcher() for this process.
Launcher live_launcher();

std::string host_name();

}  // namespace rankfit
