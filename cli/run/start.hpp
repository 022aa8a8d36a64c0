#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/run/request.hpp"

namespace rankfit::cli {

/// Places this process and replaces it with `program`. It returns an exit status only after a dry
/// run, or if the program cannot be started.
int start_program(RunRequest given, std::vector<std::string> program);

/// Prints a message that the node's other ranks may have too, unless one of them does.
void tell_once(const RunRequest& request, std::string_view message);

}  // namespace rankfit::cli
