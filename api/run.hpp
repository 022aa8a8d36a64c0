#pragma once

// What `rankfit run` does before it starts the program. Nothing here prints.

#include <optional>
#include <string>
#include <vector>

#include "api/process.hpp"

namespace rankfit::api {

struct Run {
  Settings settings;                    ///< with the defaults, as far as they could be read
  std::optional<RunDecision> decision;  ///< none if the process is to start as it is
  std::vector<Finding> shortfalls;      ///< what the system would not do
  std::string failure;                  ///< why a best effort came to nothing
};

/// Decides together with the node's other ranks, or waits for a slot of a farm, which this process
/// then holds until it ends. Unless it is a dry run, it binds the process and changes its
/// environment.
Run run(const Settings& given);

}  // namespace rankfit::api
