#pragma once

#include <rankfit/cpu_set.hpp>
#include <span>
#include <vector>

namespace rankfit {

/// A rank or a thread that needs some of the CPUs of its mask at once.
struct CpuDemand {
  const CpuSet* mask = nullptr;
  int cpus = 1;
};

/// The indexes of the demands that are confined, `least` or more together, to fewer CPUs than they
/// need. It tests each mask, and each union of masks that overlap.
std::vector<int> contending(std::span<const CpuDemand> demands, int least);

}  // namespace rankfit
