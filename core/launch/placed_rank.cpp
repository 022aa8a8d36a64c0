#include "core/launch/placed_rank.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace rankfit {
namespace {

constexpr std::array gpu_variable_names{"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER",
                                        "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                        "GPU_DEVICE_ORDINAL",   "ZE_AFFINITY_MASK"};

/// Part `index` of `items`, cut in order into `parts` nearly equal parts. There must be an item for
/// each part.
template <class Item>
std::span<const Item> even_part(const std::vector<Item>& items, std::size_t parts,
                                std::size_t index) {
  const auto start = [&](std::size_t part) { return (part * items.size() + parts - 1) / parts; };
  return std::span(items).subspan(start(index), start(index + 1) - start(index));
}

/// Whole cores while there are enough. Beyond that the parts go round the cores, and those that
/// share one take its CPUs in turn.
std::vector<PlacedCore> cores_of_part(const std::vector<PlacedCore>& cores, std::size_t count,
                                      std::size_t index) {
  if (count <= cores.size()) {
    const std::span<const PlacedCore> part = even_part(cores, count, index);
    return {part.begin(), part.end()};
  }
  const std::size_t position = index % cores.size();
  const std::size_t on_core = (count - position + cores.size() - 1) / cores.size();
  PlacedCore core = cores[position];
  const std::vector<int> cpus = core.cpus.to_vector();
  const std::size_t groups = std::min(on_core, cpus.size());
  core.cpus = {};
  for (const int cpu : even_part(cpus, groups, index / cores.size() % groups))
    core.cpus.insert(cpu);
  return {core};
}

std::vector<int> nodes_of(const std::vector<PlacedCore>& cores,
                          std::vector<int> PlacedCore::* kind) {
  std::set<int> nodes;
  for (const PlacedCore& core : cores) nodes.insert((core.*kind).begin(), (core.*kind).end());
  return {nodes.begin(), nodes.end()};
}

}  // namespace

std::vector<PlacedCore> placed_cores(const Topology& topology, const CpuSet& cpus) {
  std::vector<PlacedCore> cores;
  for (const int index : topology.cores_of(cpus)) {
    const CpuSet held = topology.cores()[index].cpus & cpus;
    cores.push_back(
        {held, topology.numa_of(held), topology.memory_of(held), topology.hbm_of(held)});
  }
  return cores;
}

Settings PlacedRank::settings() const {
  Settings settings(Use::library);
  settings.set(given);
  return settings;
}

Environment gpu_variables_in(const Environment& environment) {
  Environment variables;
  for (const char* name : gpu_variable_names) {
    if (const auto value = lookup(environment, name)) variables.emplace(name, *value);
  }
  return variables;
}

bool hides_gpus(const Environment& environment) {
  Environment variables = gpu_variables_in(environment);
  variables.erase("CUDA_DEVICE_ORDER");
  return !variables.empty();
}

PlacedRank part_of(PlacedRank rank, int count, int index,
                   const std::function<Topology()>& this_machine) {
  if (count < 1 || count > limits::cpus) {
    refuse("a placement splits into 1 to {} parts, not {}", limits::cpus, count);
  }
  if (index < 0 || index >= count) refuse("there is no part {} of {}", index, count);
  Placement& part = rank.placement;
  if (rank.cores.empty()) rank.cores = placed_cores(this_machine(), part.cpus);
  if (rank.cores.empty()) refuse("the placement has none of this machine's CPUs");
  if (rank.rank_cpus.empty()) rank.rank_cpus = part.cpus;

  rank.cores = cores_of_part(rank.cores, count, index);
  part.cpus = {};
  for (const PlacedCore& core : rank.cores) part.cpus |= core.cpus;
  part.cores = static_cast<int>(rank.cores.size());
  part.numa = nodes_of(rank.cores, &PlacedCore::numa);
  part.memory_nodes = nodes_of(rank.cores, &PlacedCore::memory_nodes);
  part.hbm_nodes = nodes_of(rank.cores, &PlacedCore::hbm_nodes);
  if (part.thread_limit)
    part.thread_limit = std::clamp(*part.thread_limit / count, 1, part.cpus.size());
  part.findings.clear();
  if (rank.node) rank.node->plan.ranks.at(part.local_rank) = part;
  return rank;
}

EnvironmentChanges environment_of(const PlacedRank& rank, Environment inherited,
                                  std::span<const OptionSetting> more) {
  if (rank.seen.gpus.empty() && !rank.placement.gpus.empty()) {
    refuse(
        "a placement from an audit has no environment, because an audit does not keep each "
        "rank's visible GPUs");
  }
  Settings settings = rank.settings();
  settings.set(more);
  const EnvironmentRequest& request = settings->environment;

  // Ordinals count in the list that was visible when the placement was made. Where that has changed
  // since, it is restored first.
  EnvironmentChanges restored;
  for (const char* name : gpu_variable_names) {
    const auto value = lookup(rank.gpu_variables, name);
    if (rank.seen.gpus.empty() || request.exposure == Exposure::keep ||
        value == lookup(inherited, name))
      continue;
    restored.variables[name] = value;
    inherited.erase(name);
    if (value) inherited.emplace(name, *value);
  }
  EnvironmentChanges changes =
      rank.node ? program_environment(*rank.node, rank.placement.local_rank, inherited,
                                      rank.launcher, request)
                : program_environment(rank.placement, rank.seen, inherited, request);
  changes.variables.merge(restored.variables);
  for (Finding& finding : changes.findings) finding.ranks = {rank.placement.rank};
  return changes;
}

}  // namespace rankfit
