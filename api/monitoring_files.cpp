#include "api/monitoring_files.hpp"

#include <algorithm>
#include <chrono>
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

[[noreturn]] void refuse_leftovers(int ranks, int files) {
  refuse(
      "the run had {}, so the files from rank {} to {} are left over from a larger run; delete "
      "them",
      counted(ranks, "rank"), ranks, files - 1);
}

/// For files that do not list their job: the first ranks never name the others, whose files are
/// all older. `highest` has the highest rank that each file names.
void check_files_are_of_one_time(const std::map<int, fs::path>& profiles,
                                 const std::vector<int>& highest) {
  const int files = static_cast<int>(profiles.size());
  std::vector<fs::file_time_type> times;
  times.reserve(files);
  std::error_code ignored;
  for (const auto& [rank, file] : profiles) times.push_back(fs::last_write_time(file, ignored));
  std::vector<fs::file_time_type> newest_from = times;
  for (int rank = files - 2; rank >= 0; --rank)
    newest_from[rank] = std::max(times[rank], newest_from[rank + 1]);
  int named = 0;
  fs::file_time_type oldest = times[0];
  for (int ranks = 1; ranks < files; ++ranks) {
    named = std::max(named, highest[ranks - 1]);
    oldest = std::min(oldest, times[ranks - 1]);
    if (named < ranks && newest_from[ranks] + std::chrono::minutes(1) < oldest)
      refuse_leftovers(ranks, files);
  }
}

}  // namespace

std::optional<order::TrafficFile> read_monitoring_files(const std::string& path) {
  const auto profiles = in_context(printable(path), [&] { return profiles_at(path); });
  if (profiles.empty()) return std::nullopt;
  const int files = static_cast<int>(profiles.size());
  order::FlowList flows(files);
  std::vector<int> highest;
  bool lists_job = false;
  for (const auto& profile : profiles) {
    in_context(printable(profile.second.string()), [&] {
      const std::string text = read_input_file(profile.second);
      const std::optional<int> ranks = order::monitored_ranks(text);
      lists_job = lists_job || ranks;
      if (ranks && *ranks < files) refuse_leftovers(*ranks, files);
      if (ranks > files)
        refuse("the run had {} ranks, and the monitoring file of rank {} is missing", *ranks,
               files);
      highest.push_back(parse_monitoring(text, flows));
    });
  }
  return in_context(printable(path), [&] {
    if (!lists_job) check_files_are_of_one_time(profiles, highest);
    return order::TrafficFile{flows.traffic(), "Open MPI's monitoring files"};
  });
}

}  // namespace rankfit::api
