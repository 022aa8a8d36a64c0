#pragma once

#include <optional>
#include <rankfit/apply.hpp>
#include <rankfit/options.hpp>
#include <string>

namespace rankfit::cli {

/// Which GPUs the program is shown.
enum class Exposure {
  own,
  first,   ///< all, its own first
  ranked,  ///< all, in one order for the node, in which device LOCAL_RANK is the rank's
};

/// What the user says in place of the launcher.
struct LauncherOverrides {
  std::optional<int> local_rank;
  std::optional<int> local_size;
  std::string job;
};

struct EnvironmentRequest {
  std::optional<Exposure> exposure;  ///< by default `ranked` under torchrun, else `own`
  bool omp = false;
  bool ucx = false;
  bool ofi = false;
};

/// The options of `rankfit run`.
struct RunRequest {
  PlaceOptions place;
  MemoryPolicy memory = MemoryPolicy::none;
  EnvironmentRequest environment;
  LauncherOverrides overrides;
  std::optional<int> timeout_seconds;
  bool best_effort = false;
  bool report = false;
  bool dry_run = false;
  bool quiet = false;
};

}  // namespace rankfit::cli
