#include "api/record.hpp"

#include <rankfit/version.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "backends/process/ancestry.hpp"
#include "backends/process/helper_programs.hpp"
#include "backends/process/program_file.hpp"
#include "base/fail.hpp"
#include "base/posix/process_environment.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"
#include "core/launch/record_variables.hpp"
#include "core/launch/recording.hpp"

namespace rankfit::api {
namespace {

std::string preloaded_library() {
  const std::optional<std::string> library =
      find_helper("rankfit-preload-" RANKFIT_VERSION_STRING ".so");
  if (!library) refuse("this rankfit has no recorder; install one that is built with MPI");
  return *library;
}

/// The program may change its folder, and a link must not be replaced by the file.
std::string absolute_output(const std::string& given) {
  namespace fs = std::filesystem;
  std::error_code problem;
  fs::path path = fs::absolute(given, problem);
  if (!problem) path = fs::weakly_canonical(path, problem);
  if (problem) fail_to("write " + printable(given), problem.value());
  if (::access(path.parent_path().c_str(), W_OK) != 0) {
    const int code = errno;
    fail_to("write " + printable(given), code);
  }
  if (fs::exists(path, problem) && !fs::is_regular_file(path, problem))
    refuse("cannot write {}: it is not a regular file", printable(given));
  return path;
}

void make_parts_folder(const Recording& recording) {
  std::error_code problem;
  std::filesystem::remove_all(recording.parts_folder(), problem);  // a killed job may have left it
  if (::mkdir(recording.parts_folder().c_str(), 0777) == 0 || errno == EEXIST) return;
  const int code = errno;
  fail_to("write " + printable(recording.output), code);
}

}  // namespace

std::optional<std::string> record(const Options& request, const std::string& program) {
  const bool is_first = live_launcher().world_rank.value_or(0) == 0;
  try {
    if (is_static_program(program))
      refuse("{} is linked statically, so no library can be preloaded", in_quotes(program));
    const Recording recording{
        absolute_output(request.output.empty() ? "traffic.mtx" : request.output),
        preloaded_library()};
    const Environment variables = recording_variables(
        recording, process_environment(), is_first ? std::optional(::getpid()) : std::nullopt);
    if (is_first) make_parts_folder(recording);
    for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
  } catch (const Error& error) {
    if (is_first) return error.what();
  }
  return std::nullopt;
}

void abandon_recording() {
  if (const char* const parts = std::getenv(record_variables::parts)) ::rmdir(parts);
}

}  // namespace rankfit::api
