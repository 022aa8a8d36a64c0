#pragma once

#include <array>
#include <span>

#include "core/launch/launch_line.hpp"
#include "core/launch/launcher.hpp"

namespace rankfit {

/// All that rankfit knows of one launcher. What the launcher lacks is empty. A launcher with a
/// second set of variables has a second entry, which holds only those.
struct LauncherEntry {
  LauncherKind kind = LauncherKind::unknown;
  std::string_view name;

  std::string_view marker;  ///< a variable that is set in each of its ranks
  /// A further test, where other processes have the marker too.
  bool (*is_rank)(const Environment&) = nullptr;
  std::string_view local_rank;
  std::string_view local_size;
  std::string_view world_rank;
  std::string_view world_size;
  /// For a launcher whose variables do not always give these numbers directly.
  std::optional<int> (*derive_local_rank)(const Environment&) = nullptr;
  std::optional<int> (*derive_local_size)(const Environment&) = nullptr;
  /// Together they name one start of one job, provided that the first is set.
  std::array<std::string_view, 6> job_ids;
  /// The programs that start its ranks on a node.
  std::array<std::string_view, 4> starters;

  bool sets_variables_in_shell = false;  ///< it starts each rank as `sh -c 'NAME=VALUE program'`
  bool starts_mpi = true;                ///< its ranks can call MPI_Init together
  bool gpu_is_local_rank = false;        ///< its programs use the device with their local rank

  /// The option that stops it from binding ranks to a small part of the node. "{}" stands for the
  /// CPUs of one rank. Empty if by default it does not bind, or binds over the whole node.
  std::string_view widening_flag;
  bool counts_cores = false;  ///< that option takes cores, and not hardware threads
  /// Whether the user asked for the masks, of `cpus_each` CPUs, that the ranks have.
  bool (*user_chose_binding)(const Environment&, int cpus_each) = nullptr;
  /// Its command line for ranks that are unbound and see all of the job's GPUs on their node.
  std::vector<std::string> (*line)(const Relaunch&) = nullptr;
  /// Options that `rankfit run` needs on that line.
  std::string (*run_options)(const Relaunch&) = nullptr;
  /// Ends the error for a missing local rank or size.
  std::string_view hint;
};

/// Where nothing else tells which launcher is innermost, the earlier entry wins.
std::span<const LauncherEntry> launcher_table();

/// The first entry of this kind.
const LauncherEntry& launcher_entry(LauncherKind kind);

/// Whether the entry's variables are those of a rank.
bool marks_a_rank(const LauncherEntry& entry, const Environment& environment);

}  // namespace rankfit
