#pragma once

// A process is given only what it holds.

#include <string>
#include <vector>

#include "core/launch/nesting.hpp"
#include "core/options/settings.hpp"
#include "core/rank_sources.hpp"

namespace rankfit {

/// The process that is to be placed, as it was started.
struct StartedProcess {
  std::string host;
  int pid = 0;
  Environment inherited;
  AncestryReader read_ancestry;
  std::vector<int> bound_memory;  ///< the NUMA nodes that its memory policy names

  [[nodiscard]] Launcher launcher() const { return detect_launcher(inherited, read_ancestry); }
};

/// Keeps `sources` and `options` inside what an outer run gave the process, whatever it can still
/// see. `job` is as in PlacedProcess.
void stay_inside_outer_run(const StartedProcess& process, const std::string& job,
                           RankSources& sources, PlaceOptions& options);

/// The options for the decision. Both they and `sources` then keep to what the process holds.
PlaceOptions within_holdings(const StartedProcess& process, const std::string& job,
                             RankSources& sources, const Settings& settings, CpuPolicy usual);

}  // namespace rankfit
