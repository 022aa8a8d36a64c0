#pragma once

// What ranks do, as seen from outside.

#include <chrono>
#include <map>
#include <rankfit/topology.hpp>
#include <string>
#include <vector>

namespace rankfit {

struct ThreadSample {
  int id = 0;
  std::string name;
  CpuSet cpus;
  int last_cpu = 0;
  bool runnable = false;
  /// How long it has run or waited for a CPU. Threads that take turns all count as busy by this.
  std::chrono::nanoseconds demand{};
};

struct RunningThread {
  int id = 0;
  std::string name;
  CpuSet cpus;
  int last_cpu = 0;
  bool busy = false;

  bool operator==(const RunningThread&) const = default;
};

/// What is known only of a rank that is read from outside.
struct RunningProcess {
  int pid = 0;
  std::string program;
  std::vector<RunningThread> threads;     ///< its own, the main one first, then its descendants'
  std::map<int, long long> memory_bytes;  ///< by NUMA node
  std::vector<GpuId> open_gpus;           ///< ascending

  bool operator==(const RunningProcess&) const = default;
};

struct NodeActivity {
  std::vector<const RunningProcess*> ranks;  ///< by local rank
  std::vector<int> scheduler_gpus;  ///< those that the scheduler lists for the job, by index
  std::vector<const RunningProcess*> neighbours;  ///< of other launches; what they use is no waste
  bool warns_of_waste = false;
};

/// The threads of the second sample, each busy or idle.
std::vector<RunningThread> threads_between(const std::vector<ThreadSample>& first,
                                           const std::vector<ThreadSample>& second,
                                           std::chrono::nanoseconds interval);

/// The CPUs that a process with these threads is bound to.
CpuSet cpus_of_rank(const std::vector<RunningThread>& threads, const CpuSet& allowed);

}  // namespace rankfit
