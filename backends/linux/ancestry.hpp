#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/environment.hpp"

namespace rankfit {

struct Ancestor {
  int pid = 0;
  std::string start_time;  ///< with the pid, tells the process from any other since the boot
  std::string program;     ///< the executable's file name: "bash" for a script
  /// As it was when the process started; nothing for another user's.
  std::optional<Environment> environment;
};

/// This process's parent, then its parent, and so on as far as /proc shows them.
std::vector<Ancestor> process_ancestry();

std::string host_name();

}  // namespace rankfit
