#include "api/input_files.hpp"

#include <filesystem>
#include <rankfit/load_topology.hpp>

#include "api/monitoring_files.hpp"
#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "formats/scenario/scenario.hpp"
#include "formats/traffic/traffic_file.hpp"

namespace rankfit::api {

std::vector<ScenarioNode> read_scenario(const std::string& path) {
  const std::string folder = std::filesystem::path(path).parent_path();
  return parse_file(path, [&](std::string_view text) {
    return parse_scenario(text,
                          [&](const std::string& source) { return load_topology(source, folder); });
  });
}

TrafficInput read_traffic(const Options& request, std::optional<int> ranks) {
  const std::string& path = request.traffic;
  const order::TrafficHints hints{ranks, request.traffic_layout, request.traffic_columns};
  std::optional<order::TrafficFile> file = read_monitoring_files(path);
  in_context(printable(path), [&] {
    if (file) return refuse_table_hints(hints);
    if (path.ends_with(".gz")) refuse("the file is compressed; give <(zcat FILE) instead");
    file = parse_traffic(read_input_file(path), hints);
  });
  std::vector<std::string> notes = traffic_notes(path, *file);
  return {std::move(file->traffic), std::move(notes)};
}

}  // namespace rankfit::api
