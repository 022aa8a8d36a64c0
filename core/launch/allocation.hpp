#pragma once

#include <optional>

#include "base/environment.hpp"

namespace rankfit {

/// How many CPUs Slurm gave the job on a node: the fewest, where its nodes differ. Some sites count
/// cores and others threads. Nothing outside a Slurm job.
std::optional<int> allocated_cpus(const Environment& environment);

}  // namespace rankfit
