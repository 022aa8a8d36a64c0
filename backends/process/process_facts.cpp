#include "backends/process/process_facts.hpp"

#include <unistd.h>
#include <rankfit/apply.hpp>
#include <rankfit/error.hpp>

#include "backends/process/affinity.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/proc_files.hpp"
#include "backends/topology_source/sysfs/tree.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

CpuSet held_cpus() {
  CpuSet cpus = openmp_place_cpus();
  for (const int thread : process_threads()) cpus |= thread_affinity(thread).value_or(CpuSet());
  return cpus;
}

}  // namespace

ProcessFacts live_process_facts(const Environment& environment, const AncestryReader& read_ancestry,
                                sysfs::Scan& scan) {
  ProcessFacts process{host_name(), held_cpus()};
  process.allowed = process.cpus;
  // Asking takes a thread, which would add a tenth to `run`'s time.
  if (process.cpus != scan.online_cpus(sysfs::Tree())) process.allowed |= permitted_cpus();
  process.launcher_local_size = launcher_local_size(environment, read_ancestry);
  process.shares_node = slurm::reaches_beyond_job(process.allowed, environment);
  return process;
}

void observe_memory(RankReport& report) {
  const std::string status = proc_file(::getpid(), "status").value_or("");
  report.state.allowed_memory =
      CpuSet::parse(sysfs::field(status, "Mems_allowed_list:")).to_vector();
  try {
    MemoryBinding memory = linux_binder()->memory();
    if (memory.policy == MemoryPolicy::none) return;
    // The kernel's own word: a policy that binds is not always to local memory.
    report.memory_policy = memory.policy == MemoryPolicy::local ? "bind" : to_string(memory.policy);
    report.state.memory_nodes = std::move(memory.nodes);
  } catch (const Error&) {
    report.memory_policy = "unknown";  // containers often forbid the question
  }
}

}  // namespace rankfit
