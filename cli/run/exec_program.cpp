#include "cli/run/exec_program.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "backends/communicator/socket/node_ranks.hpp"
#include "base/fail.hpp"
#include "base/posix/argument_vector.hpp"
#include "base/text.hpp"
#include "cli/output/terminal.hpp"

namespace rankfit::cli {

void tell_once(const Settings& settings, std::string_view message) {
  reserve_standard_descriptors();
  const auto tell = [&] { diagnose(message_line(message)); };
  if (settings->farm_slots) {
    tell();
  } else {
    report_once_per_node(settings->overrides, message, tell);
  }
}

int exec_program(const Settings& settings, std::vector<std::string> program) {
  constexpr int cannot_execute = 126;
  constexpr int not_found = 127;
  const std::vector<char*> arguments = argument_vector(program);
  ::execvp(arguments.front(), arguments.data());
  const int code = errno;
  tell_once(settings, fmt::format("cannot run {}: {}", in_quotes(program.front()),
                                  std::generic_category().message(code)));
  return code == ENOENT ? not_found : cannot_execute;
}

}  // namespace rankfit::cli
