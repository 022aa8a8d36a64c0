#include <dlfcn.h>

#include "backends/process/affinity.hpp"

namespace rankfit {
namespace {

/// Linking OpenMP would bring a runtime into programs that have none, and it narrows their masks.
template <class Function>
Function* loaded_function(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_DEFAULT, name));
}

}  // namespace

std::optional<int> openmp_thread_count() {
  auto* const max_threads = loaded_function<int()>("omp_get_max_threads");
  return max_threads == nullptr ? std::nullopt : std::optional(max_threads());
}

CpuSet openmp_place_cpus() {
  auto* const proc_bind = loaded_function<int()>("omp_get_proc_bind");
  if (proc_bind == nullptr || proc_bind() == 0) return {};
  auto* const places = loaded_function<int()>("omp_get_num_places");
  auto* const place_size = loaded_function<int(int)>("omp_get_place_num_procs");
  auto* const place_cpus = loaded_function<void(int, int*)>("omp_get_place_proc_ids");
  if (places == nullptr || place_size == nullptr || place_cpus == nullptr) return {};

  CpuSet cpus;
  for (int place = 0; place < places(); ++place) {
    std::vector<int> members(place_size(place));
    place_cpus(place, members.data());
    for (const int cpu : members) cpus.insert(cpu);
  }
  return cpus;
}

}  // namespace rankfit
