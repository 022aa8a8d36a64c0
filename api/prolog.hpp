#pragma once

#include <optional>
#include <string>

#include "api/process.hpp"

namespace rankfit::api {

struct Prolog {
  std::string exports;                  ///< the lines that make Slurm change the task's variables
  std::optional<RunDecision> decision;  ///< in the full mode
  std::string message;                  ///< for the user
};

/// Places the Slurm task whose prolog this process is, together with the prologs of the node's
/// other tasks. `usual` is the mode if no default sets one. Only a process that is no prolog gets
/// an Error.
Prolog prolog(PrologMode usual);

}  // namespace rankfit::api
