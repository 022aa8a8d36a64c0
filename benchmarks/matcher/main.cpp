// bench_matcher PLOT.svg times the contenders; bench_matcher --agree only compares their answers.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <memory>

#include "base/posix/files.hpp"
#include "benchmarks/matcher/contenders.hpp"
#include "benchmarks/matcher/heap_meter.hpp"
#include "benchmarks/matcher/plot.hpp"
#include "benchmarks/support/timings.hpp"

namespace rankfit::benchmarks {
namespace {

struct Contender {
  std::string_view name;
  Assignment (*solve)(const Problem&);
  bool minds_packages;
};

constexpr Contender ours{"rankfit", by_rankfit, true};
constexpr Contender lemon_by_rank{"LEMON by rank", by_lemon_per_rank, true};
constexpr Contender lemon_grouped{"LEMON grouped", by_lemon_grouped, true};
constexpr Contender augmenting{"augmenting paths", by_augmenting_paths, false};
constexpr std::array contenders{ours, lemon_by_rank, lemon_grouped, augmenting,
                                Contender{"Boost's Edmonds", by_edmonds, false}};

struct Size {
  int ranks;
  int gpus;
};

constexpr std::array<Size, 7> sizes{
    {{8, 8}, {64, 8}, {256, 32}, {1024, 64}, {4096, 64}, {16384, 128}, {65536, 256}}};
constexpr Size medium{4096, 64};
constexpr Size tenfold{40960, 64};

std::string case_name(Family family, Size size) {
  return fmt::format("matcher, {}, {} x {}", name_of(family), size.ranks, size.gpus);
}

std::string run_name(const Contender& contender, Family family, Size size) {
  return fmt::format("{}/{}", case_name(family, size), contender.name);
}

bool answers_agree() {
  bool agree = true;
  for (const Family family : families) {
    for (const Size size : std::span(sizes).first(4)) {
      const Problem problem = make_problem(family, size.ranks, size.gpus);
      const Merit best = merit_of(problem, ours.solve(problem));
      for (const Contender& contender : contenders) {
        const Merit merit = merit_of(problem, contender.solve(problem));
        if (merit.even && merit.local == best.local &&
            (!contender.minds_packages || merit.remote == best.remote))
          continue;
        fmt::print(stderr, "{} disagrees\n", run_name(contender, family, size));
        agree = false;
      }
    }
  }
  return agree;
}

bool finishes_in_time(const Contender& contender, const Problem& problem) {
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(2);
    contender.solve(problem);
    ::_exit(0);
  }
  int status = -1;
  return ::waitpid(child, &status, 0) == child && status == 0;
}

bool enter(Timings& timings, const Contender& contender, Family family, Size size) {
  const auto problem = std::make_shared<Problem>(make_problem(family, size.ranks, size.gpus));
  if (!finishes_in_time(contender, *problem)) return false;
  timings.add(run_name(contender, family, size),
              [contender, problem] { benchmark::DoNotOptimize(contender.solve(*problem)); });
  return true;
}

void report(const Timings& timings, Family family) {
  const auto time = [&](const Contender& contender, Size size) {
    return timings.seconds(run_name(contender, family, size));
  };
  const auto row = [&](auto print, Size size, const Contender& other, double times) {
    print(case_name(family, size), other.name, times, time(ours, size), time(other, size));
  };
  if (family != Family::irregular) row(report_speedup, medium, lemon_by_rank, 100);
  row(report_slowdown, medium, lemon_grouped, 2);
  report_time(case_name(family, sizes[0]), 50e-6, time(ours, sizes[0]));
  report_slowdown(case_name(family, tenfold), "a tenth of the ranks", 12, time(ours, tenfold),
                  time(ours, medium));

  const auto memory = [&](Size size) {
    const Problem problem = make_problem(family, size.ranks, size.gpus);
    return static_cast<double>(peak_heap_bytes([&] { ours.solve(problem); }));
  };
  const double growth = memory(tenfold) / memory(medium);
  fmt::print("| {} | a tenth of the ranks | at most 12x its memory | {:.3g}x{} |\n",
             case_name(family, tenfold), growth, growth <= 12 ? "" : ", **missed**");
}

Panel panel_of(const Timings& timings, Family family) {
  Panel panel{std::string(name_of(family))};
  for (const Contender& contender : contenders) {
    Curve& curve = panel.curves.emplace_back(Curve{std::string(contender.name)});
    for (const Size size : sizes) {
      const std::string name = run_name(contender, family, size);
      if (timings.has(name)) curve.seconds_by_ranks.emplace_back(size.ranks, timings.seconds(name));
    }
  }
  return panel;
}

void run_all(const std::string& plot_file) {
  Timings timings;
  for (const Family family : families) {
    for (const Contender& contender : contenders) {
      for (const Size size : sizes) {
        if (!enter(timings, contender, family, size)) break;
      }
    }
    enter(timings, ours, family, tenfold);
  }
  timings.run(0.03);
  std::vector<Panel> panels;
  for (const Family family : families) {
    report(timings, family);
    panels.push_back(panel_of(timings, family));
  }
  write_file(plot_file, plot(panels));
}

}  // namespace
}  // namespace rankfit::benchmarks

int main(int argc, char** argv) try {
  using namespace rankfit::benchmarks;
  if (argc != 2 || !answers_agree()) return 1;
  if (std::string_view(argv[1]) != "--agree") run_all(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
