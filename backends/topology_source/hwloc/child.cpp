#include "backends/topology_source/hwloc/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "backends/process/helper_programs.hpp"
#include "backends/topology_source/hwloc/helper/helper.hpp"
#include "backends/topology_source/hwloc/serve.hpp"
#include "base/fail.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/files.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"

namespace rankfit::hwloc {

[[gnu::weak]] int run_helper();  // NOLINT(readability-redundant-declaration)

namespace {

constexpr std::string_view starting_child = "start a process for libhwloc";

/// The request waits in a file in memory, so that a helper that dies cannot raise SIGPIPE here.
pid_t spawn_helper(const std::string& helper, Request request, int pipe) {
  const Descriptor draft(::memfd_create("rankfit-hwloc", MFD_CLOEXEC));
  // The caller may have closed its standard streams, whose numbers the helper's are about to take.
  const Descriptor input(::fcntl(draft.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!input) fail_to(starting_child);
  write_all(input.get(), to_bytes(std::move(request)), "the request for libhwloc");
  ::lseek(input.get(), 0, SEEK_SET);

  std::vector<std::string> words{std::string(helper_name)};
  // No plugin is needed, and they would load OpenCL and X11.
  std::vector<std::string> variables{"HWLOC_PLUGINS_PATH="};
  if (const char* const folders = std::getenv("LD_LIBRARY_PATH")) {
    variables.push_back(fmt::format("LD_LIBRARY_PATH={}", folders));
  }
  const std::vector<char*> arguments = argument_vector(words);
  const std::vector<char*> environment = argument_vector(variables);
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, pipe, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  ::posix_spawn_file_actions_addclose(&actions, STDERR_FILENO);
  pid_t child = 0;
  const int code = ::posix_spawn(&child, helper.c_str(), &actions, nullptr, arguments.data(),
                                 environment.data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail_to("start " + printable(helper), code);
  return child;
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

/// The child's status; 0 if the program reaps its children itself.
int wait_for_child(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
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
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to(starting_child);
  Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  const std::string helper = helper_program();
  const pid_t child = spawn_helper(helper, std::move(request), to_parent.get());
  to_parent = Descriptor();
  std::string bytes = read_to_end(from_child.get(), 0, std::string::npos).value_or("");
  from_child = Descriptor();
  const int status = wait_for_child(child);
  std::optional<Answer> answer = answer_from(std::move(bytes));
  if (!answer) fail_without_answer(status, helper);
  if (!answer->failure.empty()) throw Error(ErrorKind::input, answer->failure);
  return std::move(answer->facts);
}

}  // namespace rankfit::hwloc
