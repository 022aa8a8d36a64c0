#pragma once

#include <optional>
#include <string>

#include "api/process.hpp"

namespace rankfit::api {

struct Prolog {
  std::string exports;  ///< the lines that make Slurm change the task's variables
  std::optional<RunDecision> decision;
  std::string message;  ///< for the user, where the task is not placed
};

/// Places the Slurm task whose prolog this process is, together with the prologs of the node's
/// other tasks. Only a process that is no prolog gets an Error.
Prolog prolog();

}  // namespace rankfit::api
