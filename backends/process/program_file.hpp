#pragma once

#include <string>

namespace rankfit {

/// Whether the file that execvp() would start is linked statically, and so ignores LD_PRELOAD.
bool is_static_program(const std::string& name);

}  // namespace rankfit
