#include "backends/process/ancestry.hpp"

#include <fcntl.h>
#include <sys/utsname.h>

#include <array>
#include <climits>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/posix/descriptor.hpp"
#include "base/posix/process_environment.hpp"
#include "base/text.hpp"

namespace rankfit {
namespace {

std::optional<std::string> proc_file(int pid, std::string_view name) {
  const std::string path = fmt::format("/proc/{}/{}", pid, name);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  std::string text;
  std::array<char, 4096> block;
  while (const ssize_t got = ::read(file.get(), block.data(), block.size())) {
    if (got < 0) return std::nullopt;
    text.append(block.data(), got);
  }
  return text;
}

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
  // proc(5): "pid (name) state ppid ...", where the name may hold anything, brackets too.
  constexpr std::size_t parent_field = 1;
  constexpr std::size_t start_time_field = 19;
  std::vector<Ancestor> ancestry;
  for (int pid = ::getppid(); pid > 0 && std::ssize(ancestry) < limits::nesting;) {
    const std::string status = proc_file(pid, "stat").value_or("");
    const std::size_t name_start = status.find('(') + 1;
    const std::size_t name_end = status.rfind(')');
    if (name_end == std::string::npos) break;
    const auto fields = split(trim(std::string_view(status).substr(name_end + 1)), ' ');
    if (fields.size() <= start_time_field) break;
    ancestry.push_back(
        {pid, std::string(fields[start_time_field]),
         executable_name(pid).value_or(status.substr(name_start, name_end - name_start)),
         starting_environment(pid)});
    pid = parse_integer(fields[parent_field]).value_or(0);
  }
  return ancestry;
}

Launcher live_launcher() { return detect_launcher(process_environment(), process_ancestry); }

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

}  // namespace rankfit
