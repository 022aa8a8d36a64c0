#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.hpp"

namespace rankfit {

enum class LauncherKind {
  none,  ///< the process is on its own: rank 0 of 1
  open_mpi,
  hydra,  ///< MPICH's, which Intel MPI uses too
  mvapich,
  slurm,
  pals,
  flux,
  jsrun,
  torchrun,
  horovod,  ///< its own Gloo launcher
  deepspeed,
  unknown,  ///< the process is a rank of a job, by a launcher whose variables are not known
};

/// "Open MPI", "Slurm".
std::string_view to_string(LauncherKind kind);

/// Whether the ranks that it starts can call MPI_Init together.
bool starts_mpi(LauncherKind kind);

/// What the innermost launcher says of this process. What it does not say stays empty.
struct Launcher {
  LauncherKind kind = LauncherKind::none;
  std::optional<int> local_rank;
  std::optional<int> local_size;
  std::optional<int> world_rank;
  std::optional<int> world_size;
  std::string job;  ///< equal for the ranks of one job on this node, and for no others
  /// Why the local rank or size is missing, in words for the user.
  std::string why_no_local_rank;
  std::string why_no_local_size;
  std::string hint;  ///< what else the user can then do
};

struct Ancestor {
  int pid = 0;
  std::string start_time;  ///< with the pid, tells the process from any other since the boot
  std::string program;     ///< the executable's file name: "bash" for a script
  /// As it was when the process started; nothing for another user's.
  std::optional<Environment> environment;
};

using AncestryReader = std::function<std::vector<Ancestor>()>;

/// Never fails. An outer launcher's variables survive inside an inner one, so no fixed order is
/// right: the ancestry tells who set them last. It is read only if the variables leave a doubt.
Launcher detect_launcher(const Environment& environment, const AncestryReader& read_ancestry);

/// The `local_size` of detect_launcher(), which needs the ancestry less often than its `job` does.
std::optional<int> launcher_local_size(const Environment& environment,
                                       const AncestryReader& read_ancestry);

}  // namespace rankfit
