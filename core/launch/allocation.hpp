#pragma once

#include <optional>
#include <rankfit/cpu_set.hpp>

#include "base/environment.hpp"

namespace rankfit {

/// How many CPUs Slurm gave the job on a node: the fewest, where its nodes differ. Some sites count
/// cores and others threads. Nothing outside a Slurm job.
std::optional<int> allocated_cpus(const Environment& environment);

/// Whether `allowed` has more CPUs than Slurm gave the job, so that some may be other jobs'.
inline bool reaches_beyond_job(const CpuSet& allowed, const Environment& environment) {
  return allocated_cpus(environment).value_or(allowed.size()) < allowed.size();
}

}  // namespace rankfit
