#pragma once

// What a `rankfit run` leaves in the environment for another that its program starts.

#include <optional>
#include <rankfit/cpu_set.hpp>
#include <string>

#include "core/launch/program_environment.hpp"

namespace rankfit {

/// Whether an outer run set this variable, and nobody has changed it since.
bool is_set_by_outer_run(const Environment& inherited, std::string_view name);

/// Adds RANKFIT_SET, which lists what `changes` set and what remains of an outer run's settings.
void record_settings(EnvironmentChanges& changes, const Environment& inherited);

/// The process that a run placed.
struct PlacedProcess {
  std::string host;
  int pid = 0;
  std::string job;  ///< as in LocalRank; empty for the task of a farm
};

/// Adds RANKFIT_PROCESS.
void record_process(EnvironmentChanges& changes, const PlacedProcess& process);

/// What an outer run gave. A variable that the program has spoilt gives nothing.
struct OuterRun {
  std::optional<CpuSet> cpus;
  std::optional<std::vector<GpuId>> gpus;
};

/// That of this process or of an ancestor, if this process has to stay inside it. It need not where
/// the same ranks are only being placed again, as when a site's wrapper comes before the user's.
OuterRun outer_run(const Environment& inherited, const PlacedProcess& own,
                   const AncestryReader& read_ancestry);

/// The GPUs that a run left in RANKFIT_GPUS.
std::optional<std::vector<GpuId>> gpus_from_run(const Environment& inherited);

}  // namespace rankfit
