#include "backends/process/site_log.hpp"

#include <fcntl.h>
#include <poll.h>
#include <syslog.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "base/posix/descriptor.hpp"

namespace rankfit {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", ::gmtime_r(&now, &parts))};
}

bool append_line(const std::string& path, const std::string& line) {
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY));
  const std::string text = utc_now() + ' ' + line + '\n';
  return file && ::write(file.get(), text.data(), text.size()) == std::ssize(text);
}

[[noreturn]] void write_and_exit(const std::string& target, const std::string& line) {
  // Slurm waits for a prolog's output to close, and then kills its process group.
  ::setsid();
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::close(stream);
  ::alarm(10);
  if (target == "syslog" || !append_line(target, line)) {
    ::openlog("rankfit", 0, LOG_USER);
    ::syslog(LOG_INFO, "%s", line.c_str());
  }
  ::_exit(0);
}

}  // namespace

void write_site_log(const std::string& target, const std::string& line) {
  std::array<int, 2> ends{};
  if (target == "none" || ::pipe(ends.data()) != 0) return;
  const Descriptor ended(ends[0]);
  if (const Descriptor held_by_child(ends[1]); ::fork() == 0) write_and_exit(target, line);

  // A short step would otherwise end, and take the child with it, before the line is written.
  constexpr int patience_ms = 100;
  pollfd waiting{.fd = ended.get(), .events = POLLIN};
  ::poll(&waiting, 1, patience_ms);
}

}  // namespace rankfit
