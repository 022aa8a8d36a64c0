#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/options/settings.hpp"

namespace rankfit::cli {

/// Prints a message that the node's other ranks may have too, unless one of them does.
void tell_once(const Settings& settings, std::string_view message);

/// Replaces this process. If that fails, it says why and returns the status that `env` would.
int exec_program(const Settings& settings, std::vector<std::string> program);

}  // namespace rankfit::cli
