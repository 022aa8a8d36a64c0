#include "formats/traffic/traffic_file.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "formats/traffic/monitoring.hpp"

namespace rankfit::order {

TrafficFile parse_traffic(std::string_view text, const TrafficHints& hints) {
  if (trim(text).starts_with('%') || text.find("%MatrixMarket") != text.npos) {
    refuse_table_hints(hints);
    return parse_matrix_market(text);
  }
  if (!is_monitoring(text)) return parse_traffic_csv(text, hints);
  refuse_table_hints(hints);
  const std::optional<int> world = monitored_ranks(text);
  FlowList flows(world ? world : hints.ranks);
  parse_monitoring(text, flows);
  return {flows.traffic(), "Open MPI's monitoring output"};
}

void refuse_table_hints(const TrafficHints& hints) {
  if (!hints.layout.empty() || !hints.columns.empty())
    refuse("--traffic-layout and --traffic-columns are for CSV tables, and this is none");
}

std::vector<std::string> traffic_notes(std::string_view name, const TrafficFile& file) {
  const std::int64_t bytes = file.traffic.total_bytes();
  std::vector notes{fmt::format("read {} as {}: {}, {}", in_quotes(name), file.form,
                                counted(file.traffic.ranks(), "rank"), counted(bytes, "byte"))};
  if (file.collective_bytes > 0) {
    const auto unseen = static_cast<double>(file.collective_bytes);
    notes.push_back(
        fmt::format("collectives moved at least {} more, {:.1f}% of all traffic; their pairs are "
                    "unknown, so the order ignores them",
                    counted(file.collective_bytes, "byte"),
                    100 * unseen / (unseen + static_cast<double>(bytes))));
  }
  return notes;
}

}  // namespace rankfit::order
