#include "base/posix/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/posix/argument_vector.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/files.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

/// The input waits in a file in memory, so that a child that dies cannot raise SIGPIPE here.
Descriptor input_file(std::string_view input) {
  const Descriptor draft(::memfd_create("rankfit-input", MFD_CLOEXEC));
  // The caller may have closed its standard streams, whose numbers the child's are about to take.
  Descriptor file(::fcntl(draft.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!file) fail_to("make a file in memory");
  write_all(file.get(), input, "a helper's input");
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

pid_t spawn(ChildRequest& request, int answer) {
  const Descriptor input = request.input ? input_file(*request.input) : Descriptor();
  const std::vector<char*> arguments = argument_vector(request.words);
  const std::vector<char*> variables =
      request.environment ? argument_vector(*request.environment) : std::vector<char*>();
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, answer, request.answer_descriptor);
  if (input) ::posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  if (request.silent) ::posix_spawn_file_actions_addclose(&actions, STDERR_FILENO);
  pid_t child = 0;
  const int code =
      ::posix_spawn(&child, request.program.c_str(), &actions, nullptr, arguments.data(),
                    request.environment ? variables.data() : ::environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (code != 0) fail_to("start " + printable(request.program), code);
  return child;
}

std::string read_answer(int pipe, const std::function<bool()>& interrupted) {
  constexpr int milliseconds_between_checks = 100;
  std::string bytes;
  std::array<char, 16384> block;
  for (;;) {
    if (interrupted && interrupted()) throw Error(ErrorKind::transport, "interrupted", EINTR);
    pollfd readable{pipe, POLLIN};
    if (::poll(&readable, 1, milliseconds_between_checks) <= 0) continue;
    const ssize_t got = ::read(pipe, block.data(), block.size());
    if (got == 0) return bytes;
    if (got > 0) bytes.append(block.data(), got);
    if (got < 0 && errno != EINTR) fail_to("read a helper's answer");
  }
}

int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

/// A child that is stuck inside a driver does not end even when it is killed.
void kill_and_reap(pid_t child) {
  ::kill(child, SIGKILL);
  for (int tries = 0; tries < 100 && ::waitpid(child, nullptr, WNOHANG) == 0; ++tries)
    ::poll(nullptr, 0, 10);
}

}  // namespace

ChildOutcome run_child(ChildRequest request) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  const pid_t child = spawn(request, to_parent.get());
  to_parent = Descriptor();
  try {
    return {read_answer(from_child.get(), request.interrupted), wait_for(child)};
  } catch (...) {
    kill_and_reap(child);
    throw;
  }
}

}  // namespace rankfit
