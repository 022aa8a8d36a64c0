#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace rankfit::benchmarks {

/// Times contenders side by side with Google Benchmark.
class Timings {
 public:
  void add(const std::string& name, std::function<void()> work);

  /// Runs the repetitions of all contenders in a random order, and keeps each one's fastest.
  void run(double seconds_each = 0.05, int repetitions = 5);

  [[nodiscard]] bool has(const std::string& name) const { return seconds_.contains(name); }
  [[nodiscard]] double seconds(const std::string& name) const { return seconds_.at(name); }

 private:
  std::map<std::string, double> seconds_;
};

// Each prints a line of the table in docs/performance.md.

/// For a target of at least `times` times faster.
void report_speedup(std::string_view what, std::string_view beside, double times, double ours,
                    double theirs);

/// For a target of at most `limit` seconds.
void report_time(std::string_view what, double limit, double ours);

/// For a target of at most `times` times the other's time.
void report_slowdown(std::string_view what, std::string_view beside, double times, double ours,
                     double theirs);

}  // namespace rankfit::benchmarks
