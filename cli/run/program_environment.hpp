#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/run/request.hpp"
#include "core/launch/launcher.hpp"
#include "core/pipeline.hpp"

namespace rankfit::cli {

struct EnvironmentChanges {
  std::map<std::string, std::optional<std::string>> variables;  ///< no value: unset it
  std::vector<Finding> findings;
};

/// What to change in the environment that a rank inherited, for its program. Pure. An exposure that
/// cannot be had is an Error on every rank alike.
EnvironmentChanges program_environment(const NodeOutcome& node, int local_rank,
                                       const Environment& inherited, LauncherKind launcher,
                                       const EnvironmentRequest& request);

/// The part of that which shows the program its GPUs.
EnvironmentChanges gpu_visibility(const NodeOutcome& node, int local_rank, Exposure exposure);

}  // namespace rankfit::cli
