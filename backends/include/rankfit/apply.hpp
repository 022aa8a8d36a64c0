#pragma once

#include <rankfit/detail/standard.hpp>
#ifdef RANKFIT_HAS_CXX20

#include <memory>
#include <optional>
#include <rankfit/options.hpp>
#include <rankfit/placement.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

RANKFIT_API std::string_view to_string(MemoryPolicy policy);

struct MemoryBinding {
  MemoryPolicy policy = MemoryPolicy::none;
  std::vector<int> nodes;  ///< ascending

  bool operator==(const MemoryBinding&) const = default;
};

/// What apply() needs of an operating system. A call that it refuses is an Error of kind system.
class RANKFIT_API Binder {
 public:
  virtual ~Binder() = default;

  /// The ids of this process's threads, ascending.
  [[nodiscard]] virtual std::vector<int> threads() const = 0;
  /// Nothing if the thread has ended.
  [[nodiscard]] virtual std::optional<CpuSet> affinity(int thread) const = 0;
  /// May silently leave out CPUs that are not permitted. A thread that has ended is no failure.
  virtual void set_affinity(int thread, const CpuSet& cpus) = 0;
  /// The calling thread's policy, which the threads and programs that it starts inherit.
  [[nodiscard]] virtual MemoryBinding memory() const = 0;
  /// May silently leave out nodes that are not permitted or have no memory.
  virtual void set_memory(const MemoryBinding& binding) = 0;
  /// The CPUs to which an OpenMP runtime in this process will bind its threads, if it binds them.
  [[nodiscard]] virtual CpuSet openmp_places() const { return {}; }
  /// How many threads an OpenMP runtime in this process will start, if there is one.
  [[nodiscard]] virtual std::optional<int> openmp_threads() const { return std::nullopt; }
};

/// The running kernel.
RANKFIT_API std::unique_ptr<Binder> linux_binder();

struct ApplyOptions {
  bool bind_cpus = true;
  MemoryPolicy memory = MemoryPolicy::none;  ///< over the placement's memory nodes
};

enum class StepOutcome {
  skipped,  ///< it was not asked for
  done,     ///< reading back gave just what was asked for
  partly,   ///< the system took less than was asked for
  refused,
};

/// What each step did, as read back from the system. Any shortfall has a finding.
struct Applied {
  StepOutcome cpu_step = StepOutcome::skipped;
  CpuSet cpus;
  int threads = 0;  ///< how many were bound
  StepOutcome memory_step = StepOutcome::skipped;
  MemoryBinding memory;  ///< set where the step was done, or partly
  std::vector<Finding> findings;
  int cores = 0;  ///< the placement's: how many compute threads the rank has room for
};

/// Binds every thread of this process to the placement's CPUs, and sets the calling thread's memory
/// policy. Not collective. CPUs that are refused outright are an Error of kind system; a refused
/// memory policy is only a finding.
///
/// Call it from one thread at a time, and best before other threads start: they keep their own
/// memory policy.
RANKFIT_API Applied apply(const Placement& placement, const ApplyOptions& options = {});
RANKFIT_API Applied apply(Binder& binder, const Placement& placement,
                          const ApplyOptions& options = {});

}  // namespace rankfit

#endif
