#include "core/audit/activity.hpp"

#include <algorithm>

namespace rankfit {

// The kernel counts waiting time only once the thread runs. So a thread that is runnable in both
// samples also counts as busy.
std::vector<RunningThread> threads_between(const std::vector<ThreadSample>& first,
                                           const std::vector<ThreadSample>& second,
                                           std::chrono::nanoseconds interval) {
  std::vector<RunningThread> threads;
  for (const ThreadSample& thread : second) {
    const auto before = std::ranges::find(first, thread.id, &ThreadSample::id);
    const bool is_new = before == first.end();
    const auto demand = is_new ? thread.demand : thread.demand - before->demand;
    const bool busy = 4 * demand >= interval || (thread.runnable && !is_new && before->runnable);
    threads.push_back({thread.id, thread.name, thread.cpus, thread.last_cpu, busy});
  }
  return threads;
}

// The helper threads of MPI and of GPU drivers are often left free to run anywhere, which says
// nothing of the rank's binding.
CpuSet cpus_of_rank(const std::vector<RunningThread>& threads, const CpuSet& allowed) {
  CpuSet cpus = threads.front().cpus;
  for (const RunningThread& thread : threads) {
    if (thread.busy || !thread.cpus.includes(allowed)) cpus |= thread.cpus;
  }
  return cpus;
}

}  // namespace rankfit
