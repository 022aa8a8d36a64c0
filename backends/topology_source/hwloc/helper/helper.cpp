#include "backends/topology_source/hwloc/helper/helper.hpp"

#include <unistd.h>

#include <exception>

#include "backends/topology_source/hwloc/serve.hpp"
#include "base/posix/files.hpp"

namespace rankfit::hwloc {

int run_helper() try {
  constexpr std::size_t no_limit = std::string::npos;
  serve(read_to_end(STDIN_FILENO, 0, no_limit).value_or(""), STDOUT_FILENO);
  return 0;
} catch (const std::exception&) {
  return 1;
}

}  // namespace rankfit::hwloc
