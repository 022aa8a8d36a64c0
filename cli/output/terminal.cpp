#include "cli/output/terminal.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit::cli {
namespace {

/// Makes a closed pipe an EPIPE for a while only: a program that `run` starts would inherit it.
class PipeSignalIgnored {
 public:
  PipeSignalIgnored() = default;
  PipeSignalIgnored(const PipeSignalIgnored&) = delete;
  PipeSignalIgnored& operator=(const PipeSignalIgnored&) = delete;
  ~PipeSignalIgnored() { std::signal(SIGPIPE, before_); }

 private:
  void (*before_)(int) = std::signal(SIGPIPE, SIG_IGN);
};

}  // namespace

void print(std::string_view text) {
  const PipeSignalIgnored ignored;
  write_all(STDOUT_FILENO, text, "the output");
}

void print_to(const std::string& path, std::string_view text) {
  if (path.empty()) {
    print(text);
  } else {
    write_file(path, text);
  }
}

void complain(std::string_view message) {
  const PipeSignalIgnored ignored;
  std::fputs(("rankfit: " + printable(message) + '\n').c_str(), stderr);
}

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return ::isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
}

}  // namespace rankfit::cli
