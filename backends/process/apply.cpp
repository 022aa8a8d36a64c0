#include <algorithm>
#include <rankfit/apply.hpp>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/finding_table.hpp"

namespace rankfit {
namespace {

/// A thread that is not bound yet may start another, so look again until none is new. The bound on
/// the passes is for a program that starts threads without end; by then they inherit the new mask.
std::set<int> bind_all_threads(Binder& binder, const CpuSet& cpus) {
  constexpr int most_passes = 8;
  std::set<int> bound;
  for (int pass = 0; pass < most_passes; ++pass) {
    const std::size_t before = bound.size();
    for (const int thread : binder.threads()) {
      if (bound.insert(thread).second) binder.set_affinity(thread, cpus);
    }
    if (bound.size() == before) break;
  }
  return bound;
}

void apply_cpus(Binder& binder, const Placement& placement, Applied& applied) {
  applied.cpu_step = StepOutcome::done;
  for (const int thread : bind_all_threads(binder, placement.cpus)) {
    const std::optional<CpuSet> mask = binder.affinity(thread);
    if (!mask) continue;
    ++applied.threads;
    applied.cpus |= *mask;
    if (*mask == placement.cpus || applied.cpu_step == StepOutcome::partly) continue;
    applied.cpu_step = StepOutcome::partly;
    applied.findings.push_back(finding_for(
        "cpus-trimmed", {placement.rank},
        fmt::format("asked for CPUs {} but got {}; the others are offline or outside the cpuset",
                    to_string(placement.cpus), to_string(*mask))));
  }
  if (const CpuSet stray = binder.openmp_places() - placement.cpus; !stray.empty()) {
    applied.findings.push_back(finding_for(
        "openmp-rebinds", {placement.rank},
        fmt::format("OpenMP chose its places before the binding and will put threads on CPUs {}; "
                    "unset OMP_PLACES and OMP_PROC_BIND, or start the program with rankfit run",
                    to_string(stray))));
  }
  if (const auto threads = binder.openmp_threads();
      threads >
      std::min(applied.cpus.size(), placement.thread_limit.value_or(applied.cpus.size()))) {
    applied.findings.push_back(finding_for(
        "openmp-oversubscribes", {placement.rank},
        fmt::format("OpenMP will start {} threads on {}; call omp_set_num_threads({}), or set "
                    "OMP_NUM_THREADS",
                    *threads,
                    counted(applied.cpus.size(), "CPU") +
                        (placement.thread_limit ? " under a CPU quota" : ""),
                    placement.cores > 0 ? placement.threads() : applied.cpus.size())));
  }
}

/// A placement that was made by hand may have only `numa`.
MemoryBinding wanted_memory(const Placement& placement, MemoryPolicy policy) {
  if (policy == MemoryPolicy::hbm) return {MemoryPolicy::preferred, placement.hbm_nodes};
  return {policy, placement.memory_nodes.empty() ? placement.numa : placement.memory_nodes};
}

void apply_memory(Binder& binder, const Placement& placement, MemoryPolicy policy,
                  Applied& applied) {
  const MemoryBinding wanted = wanted_memory(placement, policy);
  try {
    if (wanted.nodes.empty()) {
      fail(ErrorKind::system, "the rank's CPUs {}",
           policy == MemoryPolicy::hbm ? "have no high-bandwidth memory beside them"
                                       : "are in no NUMA node");
    }
    binder.set_memory(wanted);
    const MemoryBinding got = binder.memory();
    if (got.policy != wanted.policy)
      fail(ErrorKind::system, "it reads back as {}", to_string(got.policy));
    applied.memory = got;
  } catch (const Error& error) {
    applied.memory_step = StepOutcome::refused;
    applied.findings.push_back(finding_for(
        "memory-refused", {placement.rank},
        fmt::format("the memory policy '{}' is not set: {}", to_string(policy), error.what())));
    return;
  }
  applied.memory_step = applied.memory == wanted ? StepOutcome::done : StepOutcome::partly;
  if (applied.memory_step == StepOutcome::done) return;
  applied.findings.push_back(finding_for(
      "memory-trimmed", {placement.rank},
      fmt::format("asked for memory on NUMA nodes {} but got {}; the others have none or are "
                  "outside the cpuset",
                  number_ranges(wanted.nodes), number_ranges(applied.memory.nodes))));
}

}  // namespace

std::string_view to_string(MemoryPolicy policy) {
  switch (policy) {
    case MemoryPolicy::local:
      return "local";
    case MemoryPolicy::preferred:
      return "preferred";
    case MemoryPolicy::interleave:
      return "interleave";
    case MemoryPolicy::hbm:
      return "hbm";
    case MemoryPolicy::none:
      break;
  }
  return "none";
}

Applied apply(Binder& binder, const Placement& placement, const ApplyOptions& options) {
  if (options.bind_cpus && placement.cpus.empty()) refuse("the placement has no CPUs to bind to");
  Applied applied{.cores = placement.threads()};
  if (options.bind_cpus) apply_cpus(binder, placement, applied);
  if (options.memory != MemoryPolicy::none) {
    apply_memory(binder, placement, options.memory, applied);
  }
  return applied;
}

Applied apply(const Placement& placement, const ApplyOptions& options) {
  return apply(*linux_binder(), placement, options);
}

}  // namespace rankfit
