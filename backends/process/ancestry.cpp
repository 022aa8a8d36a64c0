#include "backends/process/ancestry.hpp"

#include <sys/utsname.h>

#include <array>
#include <climits>
#include <memory>

#include "backends/process/proc_files.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

std::optional<Environment> starting_environment(int pid) {
  const auto text = proc_file(pid, "environ");
  if (!text) return std::nullopt;
  Environment environment;
  for (const std::string_view entry : split(*text, '\0')) add_entry(environment, entry);
  return environment;
}

std::optional<std::string> executable_name(int pid) {
  std::array<char, PATH_MAX> target;
  const ssize_t length =
      ::readlink(fmt::format("/proc/{}/exe", pid).c_str(), target.data(), target.size());
  if (length <= 0) return std::nullopt;
  const std::string_view path(target.data(), length);
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace

std::vector<Ancestor> process_ancestry() {
  std::vector<Ancestor> ancestry;
  for (int pid = ::getppid(); pid > 0 && std::ssize(ancestry) < limits::nesting;) {
    const std::optional<ProcessStatus> status = process_status(pid);
    if (!status) break;
    ancestry.push_back({pid, status->start_time, executable_name(pid).value_or(status->name),
                        starting_environment(pid)});
    pid = status->parent;
  }
  return ancestry;
}

AncestryReader ancestry_read_once() {
  return [kept = std::make_shared<std::optional<std::vector<Ancestor>>>()] {
    if (!*kept) *kept = process_ancestry();
    return **kept;
  };
}

Launcher live_launcher() { return detect_launcher(process_environment(), process_ancestry); }

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

}  // namespace rankfit
