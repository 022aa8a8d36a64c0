#pragma once

#include <optional>
#include <string_view>

#include "formats/traffic/flow_list.hpp"

// Readers of traffic. Bad text is an Error of kind input that gives the line and the cause.

namespace rankfit::order {

/// Reads any of the formats below. `ranks` is the job's size if known: a list of pairs does not
/// tell it, as the last ranks may be silent.
Traffic parse_traffic(std::string_view text, std::optional<int> ranks = std::nullopt);

Traffic parse_matrix_market(std::string_view text);

/// A square matrix, or a list with the columns from, to and bytes.
Traffic parse_traffic_csv(std::string_view text, std::optional<int> ranks = std::nullopt);

/// Adds the pairs in one or several of Open MPI's monitoring files.
void parse_monitoring(std::string_view text, FlowList& flows);

}  // namespace rankfit::order
