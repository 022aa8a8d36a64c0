#pragma once

#include <rankfit/cpu_set.hpp>
#include <vector>

namespace rankfit::cli {

/// Runs an OpenMP region, in which each thread reads its own mask.
std::vector<CpuSet> openmp_thread_masks();

}  // namespace rankfit::cli
