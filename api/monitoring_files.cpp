#include "api/monitoring_files.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/fail.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"
#include "formats/traffic/monitoring.hpp"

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
  if (files.empty() && (is_folder || !path.has_extension())) {
    refuse(
        "{} no monitoring files, named P.RANK.prof; where a PML is named, Open MPI writes them "
        "only if the list has monitoring too",
        is_folder ? "the folder has" : "cannot open the file, and there are");
  }
  for (int rank = 0; const auto& file : files) {
    if (file.first != rank++) refuse("the monitoring file of rank {} is missing", rank - 1);
  }
  return files;
}

}  // namespace

std::optional<order::TrafficFile> read_monitoring_files(const std::string& path) {
  const auto profiles = in_context(printable(path), [&] { return profiles_at(path); });
  if (profiles.empty()) return std::nullopt;
  std::vector<order::MonitoringFile> files;
  files.reserve(profiles.size());
  std::error_code ignored;
  for (const auto& [rank, file] : profiles)
    files.push_back({file, fs::last_write_time(file, ignored).time_since_epoch()});
  return order::parse_monitored_run(path, files,
                                    [](const std::string& file) { return read_input_file(file); });
}

}  // namespace rankfit::api
