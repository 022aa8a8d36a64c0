#include "cli/output/terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit::cli {
namespace {

/// Ignores a signal for a while only, because a program that `run` starts would inherit that.
class SignalIgnored {
 public:
  explicit SignalIgnored(int number) : number_(number), before_(std::signal(number, SIG_IGN)) {}
  SignalIgnored(const SignalIgnored&) = delete;
  SignalIgnored& operator=(const SignalIgnored&) = delete;
  ~SignalIgnored() { std::signal(number_, before_); }

 private:
  int number_;
  void (*before_)(int);
};

}  // namespace

void print(std::string_view text) {
  const SignalIgnored closed_pipe(SIGPIPE);
  write_all(STDOUT_FILENO, text, "the output");
}

void print_to(const std::string& path, std::string_view text) {
  if (path.empty()) {
    print(text);
  } else {
    write_file(path, text);
  }
}

std::string message_line(std::string_view message) {
  return "rankfit: " + printable(message) + '\n';
}

void complain(std::string_view message) {
  const SignalIgnored closed_pipe(SIGPIPE);
  std::fputs(message_line(message).c_str(), stderr);
}

void diagnose(std::string_view text) {
  if (text.empty()) return;
  constexpr int patience_ms = 1000;
  const SignalIgnored closed_pipe(SIGPIPE);
  const SignalIgnored file_at_its_limit(SIGXFSZ);
  pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
  while (!text.empty() && ::poll(&output, 1, patience_ms) > 0) {
    // A pipe that is ready takes this much without blocking.
    const ssize_t written =
        ::write(STDERR_FILENO, text.data(), std::min<std::size_t>(text.size(), PIPE_BUF));
    if (written <= 0) return;
    text.remove_prefix(written);
  }
}

void reserve_standard_descriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number, which is this one.
    if (::fcntl(number, F_GETFD) < 0) ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
}

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return ::isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
}

}  // namespace rankfit::cli
