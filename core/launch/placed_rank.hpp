#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/options/settings.hpp"
#include "core/pipeline.hpp"

namespace rankfit {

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
struct PlacedRank {
  Placement placement{.rank = -1, .local_rank = -1};
  VisibleGpus seen;
  Environment gpu_variables;         ///< those that `seen` was found under
  std::vector<OptionSetting> given;  ///< the caller's settings
  std::vector<PlacedCore> cores;     ///< empty if they are to be read from this machine
  CpuSet rank_cpus;                  ///< for a part: those of the whole placement
  std::optional<NodeOutcome> node;   ///< if a launcher's ranks met
  LauncherKind launcher = LauncherKind::none;

  [[nodiscard]] Settings settings() const;
};

/// The variables that select and order GPUs.
Environment gpu_variables_in(const Environment& environment);

/// Whether a variable may hide GPUs that the process could open.
bool hides_gpus(const Environment& environment);

/// Part `index` of `count` of the rank's cores, with the same GPUs and NICs.
PlacedRank part_of(PlacedRank rank, int count, int index,
                   const std::function<Topology()>& this_machine);

/// What `rankfit run` would change for a program with this placement. `more` override its settings.
EnvironmentChanges environment_of(const PlacedRank& rank, Environment inherited,
                                  std::span<const OptionSetting> more);

}  // namespace rankfit
