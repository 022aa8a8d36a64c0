#pragma once

#include <memory>
#include <optional>
#include <rankfit/communicator.hpp>
#include <rankfit/options.hpp>
#include <string>

#include "core/launch/launcher.hpp"

namespace rankfit {

/// What the user says in place of the launcher.
struct LauncherOverrides {
  std::optional<int> local_rank;
  std::optional<int> local_size;
  std::string job;
  OptionStyle style = OptionStyle::flags;  ///< how errors name these three
};

/// Where a process stands among the ranks of its job on this node.
struct LocalRank {
  std::string job;  ///< equal for those ranks, and for no other processes of the node
  int rank = 0;
  int size = 1;
};

/// A launcher's ranks on one node, once they have met.
struct NodeRanks {
  Launcher launcher;
  LocalRank local;
  std::unique_ptr<Communicator> communicator;  ///< numbered by local rank
  int number = 0;  ///< this rank's in the job, or its local one where the launcher gives none
  int slot = 0;    ///< the ranks are placed in the order of this, and then of their local ranks
};

/// What neither the launcher nor the user says is an Error, never a guess. Without a launcher, the
/// job is the children of `parent_pid`.
LocalRank resolve_local_rank(const Launcher& launcher, const LauncherOverrides& overrides,
                             int parent_pid);

}  // namespace rankfit
