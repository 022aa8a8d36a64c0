#pragma once

#include <rankfit/cpu_set.hpp>
#include <vector>

namespace rankfit {

/// GPUs that go to one rank together, as ascending indexes into NodeGpus::gpus.
using GpuSet = std::vector<int>;

/// A rank's CPUs and GPUs, as the pick, the planner and the pattern mapper all produce them.
struct Binding {
  CpuSet cpus;
  GpuSet gpus;
};

}  // namespace rankfit
