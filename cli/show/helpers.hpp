#pragma once

// The helpers link MPI and OpenMP, which would slow every start of the command itself.

#include <filesystem>
#include <optional>

#include "core/launch/launcher.hpp"
#include "core/options/settings.hpp"

namespace rankfit::cli {

/// The path of the command that this process runs.
std::string own_path();

/// The first helper beside `command` whose MPI suits the launcher, else the first that starts.
std::optional<std::string> choose_show_helper(const std::filesystem::path& command,
                                              LauncherKind launcher);

[[noreturn]] void exec_show_helper(const std::string& helper, const std::string& command,
                                   const Settings& given);

}  // namespace rankfit::cli
