#include "api/show/observe.hpp"

#include <rankfit/apply.hpp>
#include <rankfit/live_devices.hpp>

#include "backends/topology_source/sysfs/tree.hpp"
#include "base/fail.hpp"

namespace rankfit {

void observe_memory(RankReport& report) {
  const std::string status = sysfs::Tree().text("proc/self/status").value_or("");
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

RankReport observe_process(int rank, const TopologySource& machine, NicsInUse nics,
                           std::vector<CpuSet> threads) {
  RankReport report{.state = {.rank = rank, .nics = std::move(nics.names)},
                    .nic_source = std::move(nics.source)};
  report.state.threads = std::move(threads);
  report.state.process = machine.process();  // before a GPU driver starts threads of its own
  observe_memory(report);
  report.state.devices = in_context(report.state.process.host, [] {
    return live_devices(DeviceDiscovery::driver)->visible_gpus();
  });
  return report;
}

}  // namespace rankfit
