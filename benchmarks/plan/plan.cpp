// bench_plan SCENARIO HWLOC.xml...

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <hwloc.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <rankfit/load_topology.hpp>
#include <rankfit/plan.hpp>

#include "api/input_files.hpp"
#include "api/simulate/simulate.hpp"
#include "benchmarks/support/timings.hpp"

namespace rankfit::benchmarks {
namespace {

using HwlocTopology = std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)>;

HwlocTopology load_with_hwloc(const std::string& file) {
  hwloc_topology_t raw = nullptr;
  hwloc_topology_init(&raw);
  HwlocTopology topology(raw, hwloc_topology_destroy);
  hwloc_topology_set_io_types_filter(raw, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  if (hwloc_topology_set_xml(raw, file.c_str()) != 0 || hwloc_topology_load(raw) != 0)
    throw std::runtime_error("hwloc cannot load " + file);
  return topology;
}

void compare_plans(const std::string& file) {
  const Topology machine = load_topology(file);
  const HwlocTopology keeps_plugins_loaded = load_with_hwloc(file);
  const std::array counts{8, static_cast<int>(machine.cores().size())};
  Timings timings;
  timings.add("hwloc", [&] { load_with_hwloc(file); });
  for (const int ranks : counts)
    timings.add(std::to_string(ranks),
                [&, ranks] { benchmark::DoNotOptimize(plan(machine, ranks)); });
  timings.run(0.1);
  for (const int ranks : counts) {
    report_slowdown(fmt::format("a plan for {} ranks on {}", ranks,
                                std::filesystem::path(file).stem().string()),
                    "hwloc loading that file", 0.05, timings.seconds(std::to_string(ranks)),
                    timings.seconds("hwloc"));
  }
}

/// The slowest of all plans with two to eight GPUs a rank, none of them shared.
void time_gpu_sets(const std::string& file) {
  const Topology machine = load_topology(file);
  const int gpus = static_cast<int>(machine.gpus().size());
  Timings timings;
  std::vector<std::string> names;
  for (int size = 2; size <= 8; ++size) {
    for (int ranks = 1; ranks * size <= gpus; ++ranks) {
      timings.add(names.emplace_back(fmt::format("{} x {}", ranks, size)), [&, ranks, size] {
        benchmark::DoNotOptimize(plan(machine, ranks, {.gpus_per_rank = size}));
      });
    }
  }
  timings.run(0.01, 3);
  const std::string slowest =
      std::ranges::max(names, {}, [&](const std::string& name) { return timings.seconds(name); });
  report_time(fmt::format("the slowest plan with GPU sets on {}, {} GPUs",
                          std::filesystem::path(file).stem().string(), slowest),
              5e-3, timings.seconds(slowest));
}

/// The slowest of a fixed sample of jobs with two or three programs, from a few large ranks to a
/// full node of small ones. In every other job one program names no number of cores.
void time_coupled_plans(const std::string& source) {
  const std::vector<Host> hosts{{"node", load_topology(source)}};
  const int cores = static_cast<int>(hosts.front().topology.cores().size());
  std::mt19937 engine(1);
  Timings timings;
  std::vector<std::string> names;
  while (names.size() < 60) {
    std::vector<Program> programs(2 + engine() % 2);
    const unsigned most_ranks = 4U << engine() % 4;
    std::string name;
    int asked = 0;
    for (Program& program : programs) {
      program.ranks = static_cast<int>(1 + engine() % most_ranks);
      if (!name.empty() || names.size() % 2 == 0)
        program.cores_per_rank = static_cast<int>(1 + engine() % (cores / most_ranks));
      asked += program.ranks * program.cores_per_rank.value_or(1);
      name += fmt::format("{}{} x {}", name.empty() ? "" : " : ", program.ranks,
                          program.cores_per_rank ? std::to_string(*program.cores_per_rank) : "any");
    }
    if (asked > cores || asked < cores / 2) continue;
    timings.add(names.emplace_back(name),
                [&, programs] { benchmark::DoNotOptimize(plan_programs(hosts, programs)); });
  }
  timings.run(0.01, 3);
  const std::string slowest =
      std::ranges::max(names, {}, [&](const std::string& name) { return timings.seconds(name); });
  report_time(fmt::format("the slowest of {} coupled plans on {}, {} cores", names.size(),
                          hosts.front().topology.facts().name, slowest),
              5e-3, timings.seconds(slowest));
}

void compare_simulations(const std::string& scenario) {
  std::vector<ScenarioNode> tenth = api::read_scenario(scenario);
  std::vector<ScenarioNode> whole = tenth;
  tenth.front().hosts.resize(941, "node");
  whole.front().hosts.resize(9408, "node");
  Timings timings;
  timings.add("tenth",
              [&] { benchmark::DoNotOptimize(api::simulate(tenth, Settings(Use::simulate))); });
  timings.add("whole",
              [&] { benchmark::DoNotOptimize(api::simulate(whole, Settings(Use::simulate))); });
  timings.run(0.01, 3);
  report_slowdown("simulating 9,408 nodes x 8 ranks", "a tenth of the nodes", 12,
                  timings.seconds("whole"), timings.seconds("tenth"));
}

}  // namespace
}  // namespace rankfit::benchmarks

int main(int argc, char** argv) try {
  for (int file = 2; file < argc; ++file) {
    const bool has_many_gpus = rankfit::load_topology(argv[file]).gpus().size() >= 16;
    (has_many_gpus ? rankfit::benchmarks::time_gpu_sets
                   : rankfit::benchmarks::compare_plans)(argv[file]);
  }
  rankfit::benchmarks::time_coupled_plans("preset:dgx-a100");
  if (argc > 1) rankfit::benchmarks::compare_simulations(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
