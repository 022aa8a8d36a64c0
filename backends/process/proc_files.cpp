#include "backends/process/proc_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/files.hpp"
#include "base/text.hpp"

namespace rankfit {

std::optional<std::string> proc_file(int pid, std::string_view name) {
  const std::string path = fmt::format("/proc/{}/{}", pid, name);
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? read_to_end(file.get()) : std::nullopt;
}

std::optional<ProcessStatus> parse_process_status(const std::string& text) {
  // proc(5): "pid (name) state ppid ...", where the name may hold anything, brackets too.
  constexpr std::size_t state = 0;
  constexpr std::size_t parent = 1;
  constexpr std::size_t user_ticks = 11;
  constexpr std::size_t system_ticks = 12;
  constexpr std::size_t threads = 17;
  constexpr std::size_t start_time = 19;
  constexpr std::size_t last_cpu = 36;
  const std::size_t name_start = text.find('(') + 1;
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  const auto fields = split(trim(std::string_view(text).substr(name_end + 1)), ' ');
  if (fields.size() <= start_time) return std::nullopt;
  // The state is the main thread's, which may end before the others.
  const bool has_ended =
      (fields[state] == "Z" || fields[state] == "X") && parse_integer(fields[threads]) <= 1;
  return ProcessStatus{text.substr(name_start, name_end - name_start),
                       parse_integer(fields[parent]).value_or(0),
                       std::string(fields[start_time]),
                       has_ended,
                       fields[state] == "R",
                       parse_integer<long>(fields[user_ticks]).value_or(0) +
                           parse_integer<long>(fields[system_ticks]).value_or(0),
                       fields.size() > last_cpu ? parse_integer(fields[last_cpu]).value_or(0) : 0};
}

std::optional<ProcessStatus> process_status(int pid) {
  return parse_process_status(proc_file(pid, "stat").value_or(""));
}

}  // namespace rankfit
