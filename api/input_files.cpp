#include "api/input_files.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <rankfit/load_topology.hpp>

#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "formats/scenario/scenario.hpp"
#include "formats/traffic/traffic_file.hpp"

namespace rankfit::api {
namespace {

namespace fs = std::filesystem;

struct ProfileName {
  std::string prefix;
  int rank = 0;
};

std::optional<ProfileName> as_profile(const fs::path& file) {
  const std::string number = file.stem().extension();
  if (file.extension() != ".prof" || number.empty()) return std::nullopt;
  const std::optional<int> rank = parse_integer(std::string_view(number).substr(1));
  if (!rank || *rank < 0) return std::nullopt;
  return ProfileName{file.stem().stem(), *rank};
}

/// The monitoring files that `path` stands for, by rank; none if it is any other file.
std::map<int, fs::path> profiles_at(const fs::path& path) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(path, ignored);
  std::optional<std::string> prefix;
  if (!is_folder) prefix = path.filename();
  if (!is_folder && fs::exists(path, ignored)) {
    const std::optional<ProfileName> name = as_profile(path);
    if (!name) return {};
    prefix = name->prefix;
  }
  const fs::path folder = is_folder ? path : path.parent_path();
  std::map<int, fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::optional<ProfileName> name = as_profile(entry.path());
    if (!name) continue;
    if (!prefix) prefix = name->prefix;
    if (name->prefix == *prefix) {
      files.emplace(name->rank, folder / entry.path().filename());
    } else if (is_folder) {
      const auto [one, other] = std::minmax(*prefix, name->prefix);
      refuse("the folder has the runs {} and {}; name one by its prefix", in_quotes(one),
             in_quotes(other));
    }
  }
  if (is_folder && files.empty()) refuse("the folder has no monitoring files, named P.RANK.prof");
  for (int rank = 0; const auto& file : files) {
    if (file.first != rank++) refuse("the monitoring file of rank {} is missing", rank - 1);
  }
  return files;
}

order::Traffic traffic_at(const std::string& path, std::optional<int> ranks) {
  const auto profiles = in_context(printable(path), [&] { return profiles_at(path); });
  if (profiles.empty()) {
    return in_context(printable(path), [&] {
      if (path.ends_with(".gz")) refuse("the file is compressed; give <(zcat FILE) instead");
      return order::parse_traffic(read_input_file(path), ranks);
    });
  }
  order::FlowList flows(static_cast<int>(profiles.size()));
  for (const auto& profile : profiles) {
    const fs::path& file = profile.second;
    in_context(printable(file.string()), [&] { parse_monitoring(read_input_file(file), flows); });
  }
  return in_context(printable(path), [&] { return flows.traffic(); });
}

}  // namespace

std::vector<ScenarioNode> read_scenario(const std::string& path) {
  const std::string folder = fs::path(path).parent_path();
  return parse_file(path, [&](std::string_view text) {
    return parse_scenario(text,
                          [&](const std::string& source) { return load_topology(source, folder); });
  });
}

TrafficInput read_traffic(const Options& request, std::optional<int> ranks) {
  order::Traffic traffic = traffic_at(request.traffic, ranks);
  std::string note = fmt::format("read {}: {}, {} bytes", in_quotes(request.traffic),
                                 counted(traffic.ranks(), "rank"), traffic.total_bytes());
  return {std::move(traffic), {std::move(note)}};
}

}  // namespace rankfit::api
