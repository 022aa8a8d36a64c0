#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/launch/launcher.hpp"
#include "core/pipeline.hpp"

namespace rankfit {

/// Which GPUs the program is shown.
enum class Exposure {
  own,
  first,   ///< all, its own first
  ranked,  ///< all, in one order for the node, in which device LOCAL_RANK is the rank's
  keep,    ///< those that it saw before; no variable changes
};

enum class GpuNames {
  index,  ///< indexes where they are sure to name the right devices, else UUIDs
  uuid,   ///< UUIDs wherever the devices have them
};

/// What OMP_NUM_THREADS becomes.
struct OmpThreads {
  enum class Rule { cores, cpus, number, keep };

  Rule rule = Rule::cores;
  int number = 0;
  bool replaces_inherited = false;  ///< otherwise a count that the user exported stays
};

struct EnvironmentRequest {
  /// By default `ranked` for a program that will use the device with its local rank, else `own`.
  std::optional<Exposure> exposure;
  bool omp = false;  ///< set OpenMP's places
  bool ucx = false;
  bool ofi = false;
  GpuNames gpu_names = GpuNames::index;
  OmpThreads omp_threads;
  bool warn_of_lone_rank = false;          ///< if GPUs are hidden from a node's only rank
  OptionStyle style = OptionStyle::flags;  ///< how errors and findings name options
};

struct EnvironmentChanges {
  std::map<std::string, std::optional<std::string>> variables;  ///< no value: unset it
  std::vector<Finding> findings;
};

/// What to change in the environment that a rank inherited, for its program. An exposure that was
/// asked for and cannot be had is an Error of kind input.
EnvironmentChanges program_environment(const NodeOutcome& node, int local_rank,
                                       const Environment& inherited, LauncherKind launcher,
                                       const EnvironmentRequest& request);

/// The same for a rank that knows only its own placement, and the GPUs that it saw when it was
/// placed. Exposure::ranked needs the whole node, so the default here is `own`.
EnvironmentChanges program_environment(const Placement& placement, const VisibleGpus& seen,
                                       const Environment& inherited, EnvironmentRequest request);

}  // namespace rankfit
