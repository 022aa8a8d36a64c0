// The program in libexec/ that runs libhwloc. It reads a Request and writes an Answer.

#include <unistd.h>

#include <exception>

#include "backends/topology_source/hwloc/serve.hpp"
#include "base/posix/files.hpp"

int main() try {
  using namespace rankfit;
  constexpr std::size_t no_limit = std::string::npos;
  const auto request = hwloc::request_from(read_to_end(STDIN_FILENO, 0, no_limit).value_or(""));
  if (!request) return 1;
  hwloc::serve(*request, hwloc::Library(request->library), STDOUT_FILENO);
  return 0;
} catch (const std::exception&) {
  return 1;
}
