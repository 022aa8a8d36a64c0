#pragma once

#include <optional>
#include <string>

#include "formats/traffic/traffic_file.hpp"

namespace rankfit::api {

/// Open MPI's monitoring files P.<rank>.prof, which `path` names by the prefix P, by their folder
/// or by any one of them. It gives nothing for any other file.
std::optional<order::TrafficFile> read_monitoring_files(const std::string& path);

}  // namespace rankfit::api
