#include <sys/syscall.h>
#include <unistd.h>

#include <rankfit/apply.hpp>

#include "backends/process/affinity.hpp"
#include "backends/process/kernel_mask.hpp"
#include "base/posix/system_failure.hpp"

namespace rankfit {
namespace {

/// The kernel's MPOL_ numbers, of which older headers lack the last two.
enum KernelPolicy : int {
  mpol_default = 0,
  mpol_preferred = 1,
  mpol_bind = 2,
  mpol_interleave = 3,
  mpol_preferred_many = 5,
  mpol_weighted_interleave = 6,
};
constexpr int mpol_without_flags = 0xff;
constexpr std::size_t most_numa_nodes = 4096;

KernelPolicy kernel_policy(const MemoryBinding& binding) {
  switch (binding.policy) {
    case MemoryPolicy::local:
      return mpol_bind;
    case MemoryPolicy::preferred:
    case MemoryPolicy::hbm:
      return binding.nodes.size() > 1 ? mpol_preferred_many : mpol_preferred;
    case MemoryPolicy::interleave:
      return mpol_interleave;
    case MemoryPolicy::none:
      break;
  }
  return mpol_default;
}

MemoryPolicy policy_of(int mode) {
  switch (mode & mpol_without_flags) {
    case mpol_bind:
      return MemoryPolicy::local;
    case mpol_preferred:
    case mpol_preferred_many:
      return MemoryPolicy::preferred;
    case mpol_interleave:
    case mpol_weighted_interleave:
      return MemoryPolicy::interleave;
    default:
      return MemoryPolicy::none;
  }
}

class LinuxBinder : public Binder {
 public:
  [[nodiscard]] std::vector<int> threads() const override { return process_threads(); }
  [[nodiscard]] std::optional<CpuSet> affinity(int thread) const override {
    return thread_affinity(thread);
  }
  void set_affinity(int thread, const CpuSet& cpus) override { set_thread_affinity(thread, cpus); }
  [[nodiscard]] CpuSet openmp_places() const override { return openmp_place_cpus(); }
  [[nodiscard]] std::optional<int> openmp_threads() const override { return openmp_thread_count(); }

  [[nodiscard]] MemoryBinding memory() const override {
    int mode = mpol_default;
    KernelMask nodes(most_numa_nodes);
    if (::syscall(SYS_get_mempolicy, &mode, nodes.data(), nodes.bits(), nullptr, 0UL) != 0) {
      fail_to("read the memory policy");
    }
    MemoryBinding binding{policy_of(mode), nodes.members()};
    // Before Linux 5.14, "the node that the thread is on" reads as a preference for no node.
    return binding.nodes.empty() ? MemoryBinding{} : binding;
  }

  void set_memory(const MemoryBinding& binding) override {
    KernelMask nodes(binding.nodes);
    // The kernel reads one bit fewer than it is told.
    if (::syscall(SYS_set_mempolicy, kernel_policy(binding), nodes.data(), nodes.bits() + 1) != 0) {
      fail_to("call set_mempolicy");
    }
  }
};

}  // namespace

std::unique_ptr<Binder> linux_binder() { return std::make_unique<LinuxBinder>(); }

}  // namespace rankfit
