// bench_run RANKFIT: the time from starting a wrapper around `true` to its end.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/posix/argument_vector.hpp"
#include "benchmarks/support/timings.hpp"

namespace {

void run_to_its_end(std::vector<std::string> words) {
  const std::vector<char*> arguments = rankfit::argument_vector(words);
  pid_t child = 0;
  int status = 0;
  if (::posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), ::environ) != 0 ||
      ::waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(words.front() + " failed");
  }
}

void compare(const char* rankfit, std::string_view beside) {
  rankfit::benchmarks::Timings timings;
  timings.add("rankfit", [=] { run_to_its_end({rankfit, "run", "--", "true"}); });
  timings.add("hwloc", [] { run_to_its_end({"hwloc-bind", "core:0", "--", "true"}); });
  timings.run(0.05, 15);
  rankfit::benchmarks::report_speedup("`rankfit run -- true`", beside, 3,
                                      timings.seconds("rankfit"), timings.seconds("hwloc"));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bench_run RANKFIT");
  compare(argv[1], "`hwloc-bind core:0 -- true`");
  // Where hwloc's plugins are installed, loading them is much of its time.
  ::setenv("HWLOC_PLUGINS_PATH", "", 1);
  compare(argv[1], "the same without hwloc's plugins");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
