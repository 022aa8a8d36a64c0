#include "benchmarks/support/timings.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace rankfit::benchmarks {
namespace {

class Fastest : public benchmark::BenchmarkReporter {
 public:
  explicit Fastest(std::map<std::string, double>& seconds) : seconds_(seconds) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double each = run.real_accumulated_time / static_cast<double>(run.iterations);
      double& best = seconds_.try_emplace(run.run_name.function_name, each).first->second;
      best = std::min(best, each);
    }
  }

 private:
  std::map<std::string, double>& seconds_;
};

std::string duration(double seconds) {
  if (seconds >= 1) return fmt::format("{:.3g} s", seconds);
  return seconds >= 1e-3 ? fmt::format("{:.3g} ms", seconds * 1e3)
                         : fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string ratio(double value) {
  return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

void Timings::add(const std::string& name, std::function<void()> work) {
  benchmark::RegisterBenchmark(name.c_str(), [work = std::move(work)](benchmark::State& state) {
    while (state.KeepRunning()) work();
  })->UseRealTime();
}

void Timings::run(double seconds_each, int repetitions) {
  std::array<std::string, 4> words{"benchmark", "--benchmark_enable_random_interleaving=true",
                                   fmt::format("--benchmark_min_time={}", seconds_each),
                                   fmt::format("--benchmark_repetitions={}", repetitions)};
  std::array<char*, words.size()> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
  Fastest reporter(seconds_);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
}

void report_speedup(std::string_view what, std::string_view beside, double times, double ours,
                    double theirs) {
  fmt::print("| {} | {} | {}x faster | {}x faster ({} against {}){} |\n", what, beside, times,
             ratio(theirs / ours), duration(ours), duration(theirs),
             theirs / ours >= times ? "" : ", **missed**");
}

void report_time(std::string_view what, double limit, double ours) {
  fmt::print("| {} | | under {} | {}{} |\n", what, duration(limit), duration(ours),
             ours < limit ? "" : ", **missed**");
}

void report_slowdown(std::string_view what, std::string_view beside, double times, double ours,
                     double theirs) {
  fmt::print("| {} | {} | at most {}x its time | {}x ({} against {}){} |\n", what, beside, times,
             ratio(ours / theirs), duration(ours), duration(theirs),
             ours / theirs <= times ? "" : ", **missed**");
}

}  // namespace rankfit::benchmarks
