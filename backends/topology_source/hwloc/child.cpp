#include "backends/topology_source/hwloc/child.hpp"

#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "backends/process/helper_programs.hpp"
#include "backends/topology_source/hwloc/helper/helper.hpp"
#include "backends/topology_source/hwloc/library.hpp"
#include "backends/topology_source/hwloc/serialization.hpp"
#include "base/fail.hpp"
#include "base/posix/child_process.hpp"
#include "base/text.hpp"

namespace rankfit::hwloc {

[[gnu::weak]] int run_helper();  // NOLINT(readability-redundant-declaration)

namespace {

std::vector<std::string> helper_environment() {
  // No plugin is needed, and they would load OpenCL and X11.
  std::vector<std::string> variables{"HWLOC_PLUGINS_PATH="};
  if (const char* const folders = std::getenv("LD_LIBRARY_PATH")) {
    variables.push_back(fmt::format("LD_LIBRARY_PATH={}", folders));
  }
  return variables;
}

/// The command links the helper's code too, so that a copy of the command alone reads hwloc's
/// files.
std::string helper_program() {
  if (auto installed = find_helper(helper_name)) return *installed;
  if (&run_helper != nullptr) return "/proc/self/exe";
  fail(ErrorKind::system,
       "the program {}, which reads hwloc's files, is missing from the libexec/rankfit folder of "
       "rankfit's installation",
       helper_name);
}

[[noreturn]] void fail_without_answer(int status, const std::string& helper) {
  constexpr int loader_failure = 127;
  if (WIFEXITED(status) && WEXITSTATUS(status) == loader_failure) {
    fail(ErrorKind::system, "{} cannot start; run it to see which library it lacks",
         printable(helper));
  }
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal == SIGALRM) refuse("libhwloc did not finish reading it in {} s", time_limit_seconds);
  refuse("libhwloc crashed reading it ({}): it is inconsistent, or too large for the memory",
         signal != 0 ? ::strsignal(signal) : "no answer");
}

}  // namespace

MachineFacts read_in_child(Request request) {
  const Library library;
  request.library = library.path();
  const std::string helper = helper_program();
  auto [bytes, status] = run_child({.program = helper,
                                    .words = {std::string(helper_name)},
                                    .environment = helper_environment(),
                                    .input = to_bytes(request),
                                    .silent = true});
  Answer answer;
  try {
    answer = from_bytes<Answer>(std::move(bytes));
  } catch (const cereal::Exception&) {
    fail_without_answer(status, helper);
  }
  if (!answer.failure.empty()) throw Error(ErrorKind::input, answer.failure);
  return std::move(answer.facts);
}

}  // namespace rankfit::hwloc
