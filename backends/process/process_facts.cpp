#include "backends/process/process_facts.hpp"

#include "backends/process/affinity.hpp"
#include "backends/process/ancestry.hpp"
#include "base/posix/process_environment.hpp"
#include "core/launch/allocation.hpp"

namespace rankfit {
namespace {

CpuSet held_cpus() {
  CpuSet cpus = openmp_place_cpus();
  for (const int thread : process_threads()) cpus |= thread_affinity(thread).value_or(CpuSet());
  return cpus;
}

}  // namespace

ProcessFacts live_process_facts() {
  const Environment environment = process_environment();
  ProcessFacts process{host_name(), held_cpus()};
  process.allowed = process.cpus | permitted_cpus();
  process.launcher_local_size = launcher_local_size(environment, process_ancestry);
  process.shares_node = reaches_beyond_job(process.allowed, environment);
  return process;
}

}  // namespace rankfit
