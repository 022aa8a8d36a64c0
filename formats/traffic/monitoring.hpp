#pragma once

// The output of Open MPI's monitoring: one rank's file, or several joined.

#include <optional>
#include <string_view>

#include "formats/traffic/flow_list.hpp"

namespace rankfit::order {

bool is_monitoring(std::string_view text);

/// The size of MPI_COMM_WORLD, if the text lists that. Several sizes are an Error.
std::optional<int> monitored_ranks(std::string_view text);

/// Adds the pairs, and returns the highest rank among them, or -1.
int parse_monitoring(std::string_view text, FlowList& flows);

}  // namespace rankfit::order
