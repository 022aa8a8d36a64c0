#pragma once

// The output of Open MPI's monitoring: one rank's file, several joined, or those of a whole run.

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/traffic/traffic_file.hpp"

namespace rankfit::order {

bool is_monitoring(std::string_view text);

/// The size of MPI_COMM_WORLD, if the text lists that. Several sizes are an Error.
std::optional<int> monitored_ranks(std::string_view text);

/// Adds the pairs, and returns the highest rank among them, or -1.
int parse_monitoring(std::string_view text, FlowList& flows);

struct MonitoringFile {
  std::string path;
  std::chrono::nanoseconds written{};  ///< since any epoch
};

/// Reads the run that is called `name` from its files, which are in rank order. It refuses them if
/// one is missing, or left over from a larger run.
TrafficFile parse_monitored_run(std::string_view name, std::span<const MonitoringFile> files,
                                const std::function<std::string(const std::string& path)>& read);

}  // namespace rankfit::order
