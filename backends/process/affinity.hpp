#pragma once

#include <optional>
#include <rankfit/cpu_set.hpp>
#include <vector>

namespace rankfit {

/// The ids of this process's threads, ascending.
std::vector<int> process_threads();

/// Nothing if the thread has ended. Thread 0 is the caller.
std::optional<CpuSet> thread_affinity(int thread);

void set_thread_affinity(int thread, const CpuSet& cpus);

/// The CPUs that this process could bind to: the online ones of its cpuset.
CpuSet permitted_cpus();

/// The CPUs of the places of an OpenMP runtime that is loaded and binds its threads.
CpuSet openmp_place_cpus();

/// The threads of the next parallel region, if an OpenMP runtime is loaded.
std::optional<int> openmp_thread_count();

}  // namespace rankfit
