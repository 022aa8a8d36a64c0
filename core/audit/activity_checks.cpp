// What only the ranks of a running job can show: cores and GPUs that it holds and does not use, and
// pages that lie far from their rank.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "core/audit/checks.hpp"

namespace rankfit {
namespace {

std::vector<const RunningProcess*> all_processes(const NodeActivity& activity) {
  std::vector<const RunningProcess*> processes = activity.ranks;
  processes.insert(processes.end(), activity.neighbours.begin(), activity.neighbours.end());
  return processes;
}

void check_unused_cores(const PlacedNode& node, Faults& faults) {
  const Topology& topology = node.topology();
  CpuSet busy;
  for (const RunningProcess* process : all_processes(*node.activity)) {
    for (const RunningThread& thread : process->threads) {
      if (thread.busy) busy.insert(thread.last_cpu);
    }
  }
  CpuSet unused = node.pool;
  for (const int core : topology.cores_of(busy)) unused = unused - topology.cores()[core].cpus;
  if (unused.empty()) return;
  const std::size_t idle = topology.cores_of(unused).size();
  const std::size_t cores = topology.cores_of(node.pool).size();
  // A job that drives GPUs gets cores with them, whether it needs those or not.
  const bool drives_gpus = std::ranges::any_of(
      node.activity->ranks, [](const RunningProcess* rank) { return !rank->open_gpus.empty(); });
  faults.add({.code = "cores-unused",
              .message = fmt::format("no busy thread was on {} of the job's {}: CPUs {}", idle,
                                     counted(cores, "core"), to_string(unused)),
              .is_of_node = true,
              .must_warn = node.activity->warns_of_waste && 2 * idle >= cores && !drives_gpus});
}

void check_unused_gpus(const PlacedNode& node, Faults& faults) {
  std::set<GpuId> held;
  for (const Gpu& gpu : node.gpus) held.insert(gpu.id);
  for (const int index : node.activity->scheduler_gpus) {
    if (index < std::ssize(node.topology().gpus())) held.insert(node.topology().gpus()[index].id);
  }
  const std::size_t total = held.size();
  for (const RunningProcess* process : all_processes(*node.activity)) {
    for (const GpuId& id : process->open_gpus) held.erase(id);
  }
  if (held.empty()) return;
  std::string ids;
  for (const GpuId& id : held) ids += ' ' + to_string(id);
  faults.add({.code = "gpus-unused",
              .message = fmt::format("no rank has opened {} of the job's {}:{}", held.size(),
                                     counted(total, "GPU"), ids),
              .is_of_node = true,
              .must_warn = node.activity->warns_of_waste});
}

bool has_remote_pages(const Placement& rank, const RunningProcess& process) {
  constexpr long long worth_a_note = 16 << 20;
  long long near = 0;
  long long far = 0;
  for (const auto& [node, bytes] : process.memory_bytes) {
    const bool is_near =
        std::ranges::count(rank.memory_nodes, node) + std::ranges::count(rank.hbm_nodes, node) > 0;
    (is_near ? near : far) += bytes;
  }
  return far > std::max(near, worth_a_note) && !rank.memory_nodes.empty();
}

}  // namespace

void check_activity(const PlacedNode& node, Faults& faults) {
  check_unused_cores(node, faults);
  check_unused_gpus(node, faults);
  faults.add({"pages-remote", node.ranks_where([&](const Placement& rank) {
                return has_remote_pages(rank, *node.activity->ranks[rank.local_rank]);
              }),
              "most of their memory lies on NUMA nodes away from their CPUs"});
}

}  // namespace rankfit
