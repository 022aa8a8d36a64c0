#pragma once

#include <optional>
#include <string>

#include "core/options/options.hpp"

namespace rankfit::api {

/// Sets this process's environment so that `program`, once started in its place, records its
/// traffic. Where that cannot work, the environment stays as it is, and the job's first rank gets
/// the reason.
std::optional<std::string> record(const Options& request, const std::string& program);

/// Removes what record() has left on the disk, for a program that could not be started.
void abandon_recording();

}  // namespace rankfit::api
