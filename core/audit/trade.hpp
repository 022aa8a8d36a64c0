#pragma once

// The safe prolog's decision: tasks only change places among the CPUs that they hold between them.

#include <rankfit/audit.hpp>
#include <span>
#include <vector>

namespace rankfit {

struct Trade {
  std::vector<CpuSet> before;
  std::vector<CpuSet> after;
  /// How many tasks are local to the GPUs that an audit takes them to drive.
  int local_before = 0;
  int local_after = 0;
  int with_gpus = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(before, after, local_before, local_after, with_gpus);
  }
};

/// Each task keeps its numbers of cores and hardware threads, stays in its cpuset, and shares cores
/// with no more tasks than before. Within that, as many tasks as possible are local, and then as
/// many as possible wholly so. No task moves unless that adds to one of the two.
Trade trade_cpus(const Topology& topology, std::span<const RankState> states);

}  // namespace rankfit
