#pragma once

// In all of these, `command` is the path of `rankfit`.

#include <optional>
#include <rankfit/communicator.hpp>
#include <span>
#include <string>

#include "core/compare/job_nodes.hpp"
#include "core/options/settings.hpp"

namespace rankfit::api {

/// Compares the machines that `sources` describe.
Comparison compare_sources(const Settings& given, std::span<const std::string> sources);

/// Reads this node in a child process, which is given up if a driver keeps it waiting.
ExaminedNode examine_own_node(const Settings& given, const Launcher& launcher,
                              const std::string& command);

/// Collective: compares the nodes of `job`. Only rank 0 gets the result.
std::optional<Comparison> compare_job(Communicator& job, const Settings& given,
                                      const Launcher& launcher, const std::string& command);

/// The same for a launch without MPI, or for a process without a launcher.
std::optional<Comparison> compare_launch(const Settings& given, const Launcher& launcher,
                                         const std::string& command);

}  // namespace rankfit::api
