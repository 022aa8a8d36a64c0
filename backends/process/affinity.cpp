#include "backends/process/affinity.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "backends/process/kernel_mask.hpp"
#include "backends/topology_source/sysfs/tree.hpp"
#include "base/limits.hpp"
#include "base/posix/system_failure.hpp"

namespace rankfit {
namespace {

// The calls are made without glibc's cpu_set_t, which ends at 1,024 CPUs.
bool read_mask(int thread, KernelMask& mask) {
  return ::syscall(SYS_sched_getaffinity, thread, mask.bytes(), mask.data()) >= 0;
}

bool write_mask(int thread, KernelMask& mask) {
  return ::syscall(SYS_sched_setaffinity, thread, mask.bytes(), mask.data()) == 0;
}

CpuSet cpus_in(const KernelMask& mask) {
  CpuSet cpus;
  for (const int cpu : mask.members()) cpus.insert(cpu);
  return cpus;
}

}  // namespace

std::vector<int> process_threads() {
  std::vector<int> threads = sysfs::Tree().numbered("proc/self/task", "");
  if (threads.empty()) fail_to("list the threads in /proc/self/task");
  return threads;
}

std::optional<CpuSet> thread_affinity(int thread) {
  // The kernel refuses a mask that is shorter than its own, which the first size rarely is.
  for (const int bits : {1024, limits::cpus}) {
    if (KernelMask mask(bits); read_mask(thread, mask)) return cpus_in(mask);
    if (errno == ESRCH) return std::nullopt;
  }
  fail_to("read the CPU mask");
}

void set_thread_affinity(int thread, const CpuSet& cpus) {
  KernelMask mask(cpus.to_vector());
  if (write_mask(thread, mask) || errno == ESRCH) return;
  const int code = errno;
  fail_to(fmt::format("bind to CPUs {}{}", to_string(cpus),
                      code == EINVAL ? ", which are offline or outside the cpuset" : ""),
          code);
}

// The kernel trims a mask to the cpuset, so asking for every CPU tells the truth under any cgroup
// version, mounted or not. A thread of its own asks, so that none of the program's is disturbed.
CpuSet permitted_cpus() {
  struct Question {
    KernelMask mask{limits::cpus};
    bool answered = false;
  } question;
  question.mask.fill();
  const auto ask = [](void* argument) -> void* {
    auto& [mask, answered] = *static_cast<Question*>(argument);
    answered = write_mask(0, mask);
    mask.clear();
    answered = answered && read_mask(0, mask);
    return nullptr;
  };
  // A std::thread would free its state in the new thread, for which malloc sets up another arena.
  pthread_t thread{};
  if (::pthread_create(&thread, nullptr, ask, &question) == 0) ::pthread_join(thread, nullptr);
  // A process that may not ask cannot widen its mask either.
  return question.answered ? cpus_in(question.mask) : *thread_affinity(0);
}

}  // namespace rankfit
