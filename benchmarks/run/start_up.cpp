// bench_run RANKFIT: the time from starting a wrapper around `true` to its end.

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "benchmarks/support/process.hpp"
#include "benchmarks/support/timings.hpp"

int main(int argc, char** argv) try {
  using namespace rankfit::benchmarks;
  if (argc != 2) throw std::invalid_argument("usage: bench_run RANKFIT");
  // Where hwloc's plugins are installed, loading them would be much of its time.
  ::setenv("HWLOC_PLUGINS_PATH", "", 1);
  Timings timings;
  timings.add("rankfit", [=] { run_to_its_end({argv[1], "run", "--", "true"}); });
  timings.add("off", [=] {
    ::setenv("RANKFIT_OFF", "1", 1);
    run_to_its_end({argv[1], "run", "--", "true"});
    ::unsetenv("RANKFIT_OFF");
  });
  timings.add("taskset", [] { run_to_its_end({"taskset", "-c", "0", "true"}); });
  timings.add("hwloc", [] { run_to_its_end({"hwloc-bind", "core:0", "--", "true"}); });
  timings.run(0.05, 25);
  constexpr std::string_view what = "`rankfit run -- true`, with a site file";
  report_slowdown(what, "`taskset -c 0 true`", 1.5, timings.seconds("rankfit"),
                  timings.seconds("taskset"));
  report_slowdown("`rankfit run -- true`, with `RANKFIT_OFF=1`", "`taskset -c 0 true`", 1.5,
                  timings.seconds("off"), timings.seconds("taskset"));
  report_speedup(what, "`hwloc-bind core:0 -- true`, without plugins", 3,
                 timings.seconds("rankfit"), timings.seconds("hwloc"));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
