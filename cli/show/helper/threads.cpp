#include "cli/show/helper/threads.hpp"

#include <exception>

#include "backends/process/affinity.hpp"

namespace rankfit::cli {

std::vector<CpuSet> openmp_thread_masks() {
  std::vector<CpuSet> masks;
  std::exception_ptr failure;  // none may leave the region
#pragma omp parallel
  {
#pragma omp critical
    masks.emplace_back();
#pragma omp barrier
    // This schedule gives each thread the iteration with its own number.
#pragma omp for schedule(static, 1)
    for (CpuSet& mask : masks) {
      try {
        mask = thread_affinity(0).value_or(CpuSet());
      } catch (...) {
#pragma omp critical
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
  return masks;
}

}  // namespace rankfit::cli
