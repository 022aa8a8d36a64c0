#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/traffic/flow_list.hpp"

// Readers of traffic. Bad text is an Error of kind input that gives the line and the cause.

namespace rankfit::order {

/// What the user has said about a file.
struct TrafficHints {
  /// The job's size. A list of pairs does not tell it, as the last ranks may be silent.
  std::optional<int> ranks;
  std::string layout;                ///< --traffic-layout
  std::vector<std::string> columns;  ///< --traffic-columns
};

struct TrafficFile {
  Traffic traffic;
  std::string form;  ///< how it was read: "a matrix with ranks as labels"
  /// What a recorded job moved besides, between unknown pairs.
  std::int64_t collective_bytes = 0;
};

/// Reads any of the formats below, or Open MPI's monitoring output.
TrafficFile parse_traffic(std::string_view text, const TrafficHints& hints = {});

TrafficFile parse_matrix_market(std::string_view text);

/// A matrix or a list of pairs. A table with two readings is refused with both.
TrafficFile parse_traffic_csv(std::string_view text, const TrafficHints& hints);

/// Refuses the hints that only a table can use.
void refuse_table_hints(const TrafficHints& hints);

/// What was read, and what that leaves out.
std::vector<std::string> traffic_notes(std::string_view name, const TrafficFile& file);

}  // namespace rankfit::order
