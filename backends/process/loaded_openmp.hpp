#pragma once

#include <optional>
#include <rankfit/placement.hpp>

namespace rankfit {

/// To be called once the process is bound: a warning if an OpenMP runtime started while it still
/// had the CPUs `before`, and will not keep to `own`. It also finds runtimes that were loaded
/// privately, as those of Python's extension modules are.
std::optional<Finding> openmp_escape(const CpuSet& before, const CpuSet& own, int rank);

}  // namespace rankfit
