#include "formats/traffic/traffic_file.hpp"

#include "base/text.hpp"

namespace rankfit::order {

Traffic parse_traffic(std::string_view text, std::optional<int> ranks) {
  const std::string_view start = trim(text);
  if (start.starts_with('%')) return parse_matrix_market(text);
  if (!start.starts_with("# POINT TO POINT") && !start.starts_with("E\t") &&
      !start.starts_with("E ")) {
    return parse_traffic_csv(text, ranks);
  }
  FlowList flows(ranks);
  parse_monitoring(text, flows);
  return flows.traffic();
}

}  // namespace rankfit::order
