#pragma once

#include <string>
#include <vector>

#include "cli/run/request.hpp"

namespace rankfit::cli {

/// Meets the node's other ranks, takes this one's place and becomes `program`. It returns an exit
/// status only after a dry run, or if the program cannot be started.
int start_program(const RunRequest& request, std::vector<std::string> program);

}  // namespace rankfit::cli
