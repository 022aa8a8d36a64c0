#include "cli/show/helpers.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <set>

#include "base/posix/argument_vector.hpp"
#include "base/posix/child_process.hpp"
#include "base/posix/process_environment.hpp"
#include "base/posix/system_failure.hpp"
#include "core/launch/mpi_choice.hpp"

namespace rankfit::cli {
namespace {

/// Sorted, so that every rank chooses the same.
std::set<std::string> installed_helpers(const std::filesystem::path& command) {
  std::set<std::string> helpers;
  for (const char* folder : {"libexec/rankfit", RANKFIT_BIN_TO_LIBEXEC "/rankfit"}) {
    std::error_code absent;
    for (const auto& file :
         std::filesystem::directory_iterator(command.parent_path() / folder, absent)) {
      if (file.path().filename().string().starts_with("rankfit-show"))
        helpers.insert(file.path().lexically_normal());
    }
    if (!helpers.empty()) break;
  }
  return helpers;
}

/// The library depends on the modules that the user has loaded, so only the helper itself can say.
/// The answer is empty if it does not start.
std::string mpi_release_of(const std::string& helper) {
  try {
    return run_child({.program = helper, .words = {helper, "mpi-library"}, .silent = true}).answer;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::string own_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::optional<std::string> choose_show_helper(const std::filesystem::path& command,
                                              LauncherKind launcher) {
  // These libraries read their variables as they load, which is too soon for a helper to act.
  ::unsetenv("MPICH_GPU_SUPPORT_ENABLED");  // Cray MPICH would demand its GPU transport library
  ::setenv("OMP_WAIT_POLICY", "PASSIVE", 1);
  ::setenv("MPICH_OFI_NIC_VERBOSE", "2", 1);

  std::optional<std::string> first;
  for (const std::string& helper : installed_helpers(command)) {
    const std::string release = mpi_release_of(helper);
    if (release.empty()) continue;
    if (!starts_mpi(launcher) || can_start_mpi(release, launcher, process_environment()))
      return helper;
    if (!first) first = helper;
  }
  return first;
}

void exec_show_helper(const std::string& helper, const std::string& command,
                      const Settings& given) {
  // The helper takes its first argument for the command's name in the remedy.
  std::vector<std::string> words{command, given.use() == Use::compare ? "compare" : "show"};
  for (const auto& [name, value] : given.given()) {
    words.push_back(value.empty() ? "--" + name : fmt::format("--{}={}", name, value));
    if (value.empty()) words.emplace_back();
  }
  ::execv(helper.c_str(), argument_vector(words).data());
  const int code = errno;
  fail_to("start " + helper, code);
}

}  // namespace rankfit::cli
