#pragma once

#include <rankfit/cpu_set.hpp>
#include <vector>

namespace rankfit {

/// A rank's CPUs and GPUs, as the pick, the planner and the pattern mapper all produce them.
struct Seat {
  CpuSet cpus;
  std::vector<int> gpus;  ///< indexes into NodeGpus::gpus
};

}  // namespace rankfit
