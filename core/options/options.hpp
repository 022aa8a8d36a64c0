#pragma once

#include <cstdint>
#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/order.hpp>
#include <string>
#include <vector>

#include "core/launch/local_rank.hpp"
#include "core/launch/program_environment.hpp"
#include "core/order/grid.hpp"

namespace rankfit {

/// For Options::farm_slots: as many as `plan` would place ranks.
inline constexpr int automatic_farm = 0;

enum class PrologMode {
  observe,  ///< changes nothing, and logs what the others would do
  safe,     ///< only moves tasks among the step's CPUs, to bring more of them beside their GPUs
  full,     ///< does what `rankfit run` does
};

constexpr std::string_view to_string(PrologMode mode) {
  if (mode == PrologMode::observe) return "observe";
  return mode == PrologMode::safe ? "safe" : "full";
}

/// The value of every option. The table says what each means.
struct Options {
  PlanOptions placement;
  std::optional<CpuPolicy> cpu_policy;  ///< as a program chose it
  bool all_cpus = false;                ///< "cpus" is "all"
  bool keep_cpus = false;
  bool require_gpu = false;

  // The machine and the hosts.
  std::string topology;
  std::optional<int> ranks;
  std::optional<int> nodes;
  std::optional<int> ranks_per_node;
  std::string hostfile;
  std::string nodelist;
  std::string scenario;
  std::optional<int> pid;
  std::string job;
  bool whole_node = false;

  // Looking for faults.
  std::string expect;
  std::string shared_folder;
  int driver_seconds = 20;
  bool measure = false;
  bool waste = false;

  // Starting a program.
  MemoryPolicy memory = MemoryPolicy::none;
  EnvironmentRequest environment;
  std::optional<int> farm_slots;
  LauncherOverrides overrides;
  std::optional<int> timeout_seconds;
  bool best_effort = false;
  bool dry_run = false;
  std::string node_order;
  std::string rank_order;
  bool is_worker = false;  ///< a pool or the like started this process, beside others
  PrologMode prolog_mode = PrologMode::full;
  std::string log = "syslog";

  // Rank order.
  std::string traffic;
  std::string traffic_layout;
  std::vector<std::string> traffic_columns;
  std::string meshes;
  std::string megatron;
  std::vector<std::string> axis_bytes;
  std::vector<std::string> keep_together;
  bool whole_nodes = false;
  order::Grid grid;
  bool periodic = false;
  std::string slots;
  std::string topology_conf;
  std::string topology_name;
  std::vector<std::string> node_labels;
  std::vector<std::int64_t> distances;
  OrderOptions order;

  // Output.
  std::string format = "table";
  std::string output;
  std::string capture;
  std::optional<int> seed;
  bool all_nodes = false;
  bool check = false;
  bool compare = false;
  bool quiet = false;
  bool report = false;
  bool threads = false;
  bool verbose = false;
};

}  // namespace rankfit
