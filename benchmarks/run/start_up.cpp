// bench_run RANKFIT [BENCHMARK-OPTIONS]: the time from starting a wrapper around `true` to its end.
#include <benchmark/benchmark.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <vector>

namespace {

bool succeeds(const std::vector<char*>& arguments) {
  pid_t child = 0;
  int status = 0;
  return ::posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), ::environ) == 0 &&
         ::waitpid(child, &status, 0) == child && status == 0;
}

void time_command(benchmark::State& state, std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();
  for ([[maybe_unused]] const auto round : state) {
    if (succeeds(arguments)) continue;
    state.SkipWithError("the command failed");
    break;
  }
}

void add(const char* name, const std::vector<std::string>& words) {
  // Many short repetitions, so that interleaving spreads any other load over all contenders.
  benchmark::RegisterBenchmark(name, time_command, words)
      ->Iterations(5)
      ->Repetitions(60)
      ->ReportAggregatesOnly()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::fputs("usage: bench_run RANKFIT [BENCHMARK-OPTIONS]\n", stderr);
    return 2;
  }
  add("rankfit", {argv[1], "run", "--", "true"});
  add("hwloc", {"hwloc-bind", "core:0", "--", "true"});
  add("env", {"env", "true"});  // the least that any wrapper costs
  benchmark::RunSpecifiedBenchmarks();
}
