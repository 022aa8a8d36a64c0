// bench_prolog SITE_PROLOG EMPTY_PROLOG: inside a Slurm job, the time of a step of two tasks.
#include <cstdio>
#include <stdexcept>
#include <string>

#include "benchmarks/support/process.hpp"
#include "benchmarks/support/timings.hpp"

int main(int argc, char** argv) try {
  using namespace rankfit::benchmarks;
  if (argc != 3) throw std::invalid_argument("usage: bench_prolog SITE_PROLOG EMPTY_PROLOG");
  const auto step_with = [](const std::string& prolog) {
    return [=] { run_to_its_end({"srun", "-n", "2", "--task-prolog=" + prolog, "true"}); };
  };
  Timings timings;
  timings.add("safe", step_with(argv[1]));
  timings.add("empty", step_with(argv[2]));
  timings.run(0.01, 40);
  const double safe = timings.seconds("safe");
  const double empty = timings.seconds("empty");
  report_slowdown("`srun -n 2 true` with the safe prolog", "an empty prolog", 1.25, safe, empty);
  report_time("what the safe prolog adds to that step", 0.02, safe - empty);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
