#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "bindings/c/options.hpp"
#include "base/environment.hpp"
#include "core/launch/launcher.hpp"
#include "core/pipeline.hpp"

namespace rankfit::c {

/// The CPUs that a placement has on one core, and the memory beside them.
struct PlacedCore {
  CpuSet cpus;
  std::vector<int> numa;
  std::vector<int> memory_nodes;
  std::vector<int> hbm_nodes;
};

std::vector<PlacedCore> placed_cores(const Topology& topology, const CpuSet& cpus);

/// A placement, with all that it takes to apply it, split it and give a program its environment,
/// in this process or in another.
struct PlacementState {
  Placement value{.rank = -1, .local_rank = -1};
  VisibleGpus seen;
  Environment gpu_variables;            ///< those that `seen` was found under
  std::vector<OptionSetting> settings;  ///< that it was made with
  std::vector<PlacedCore> cores;        ///< empty if they are to be read from this machine
  CpuSet rank_cpus;                     ///< for a part: those of the whole placement
  std::optional<NodeOutcome> node;      ///< if a launcher's ranks met
  LauncherKind launcher = LauncherKind::none;
};

/// This process's values of the variables that select and order GPUs.
Environment current_gpu_variables();

/// The options that the placement was made with.
inline Request request_of(const PlacementState& state) {
  Request request;
  for (const OptionSetting& setting : state.settings) request.set(setting);
  return request;
}

}  // namespace rankfit::c

struct RankfitPlacement : rankfit::c::Handle {
  RankfitPlacement() = default;
  explicit RankfitPlacement(rankfit::c::PlacementState placed)
      : state(std::move(placed)), cpus(state.value.cpus.to_vector()) {
    for (const rankfit::PlacedGpu& gpu : state.value.gpus) gpu_ids.push_back(to_string(gpu.id));
  }

  /// Adds those that it does not have yet.
  void add_findings(const std::vector<rankfit::Finding>& findings) {
    std::vector<rankfit::Finding>& own = state.value.findings;
    for (const rankfit::Finding& finding : findings) {
      if (std::ranges::count(own, finding) == 0) own.push_back(finding);
    }
    json.clear();
    saved.clear();
  }

  rankfit::c::PlacementState state;
  // The rest is in the form that C reads.
  std::vector<int> cpus;
  std::vector<std::string> gpu_ids;
  std::vector<std::pair<std::string, std::optional<std::string>>> variables;
  std::string json;
  std::string saved;
};
