#include "backends/process/affinity.hpp"

#include <dirent.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "backends/process/kernel_mask.hpp"
#include "base/limits.hpp"
#include "base/posix/system_failure.hpp"
#include "base/text.hpp"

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

struct CloseFolder {
  void operator()(DIR* folder) const { ::closedir(folder); }
};

}  // namespace

std::vector<int> process_threads() {
  const std::unique_ptr<DIR, CloseFolder> tasks(::opendir("/proc/self/task"));
  if (!tasks) fail_to("list the threads in /proc/self/task");
  std::vector<int> threads;
  while (const dirent* entry = ::readdir(tasks.get())) {
    if (const auto thread = parse_integer(entry->d_name)) threads.push_back(*thread);
  }
  std::ranges::sort(threads);
  return threads;
}

std::optional<CpuSet> thread_affinity(int thread) {
  KernelMask mask(limits::cpus);
  if (read_mask(thread, mask)) return cpus_in(mask);
  if (errno != ESRCH) fail_to("read the CPU mask");
  return std::nullopt;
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
  // A thread that has every online CPU needs no answer, which would add a tenth to `run`'s time.
  if (CpuSet own = *thread_affinity(0); own.size() == ::sysconf(_SC_NPROCESSORS_ONLN)) return own;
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
