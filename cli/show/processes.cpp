#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/output/table.hpp"
#include "cli/show/render.hpp"

namespace rankfit::cli {
namespace {

std::string memory_by_node(const RunningProcess& process) {
  std::string text;
  for (const auto& [node, bytes] : process.memory_bytes)
    text += fmt::format("{}{}:{:.1f}", text.empty() ? "" : " ", node,
                        static_cast<double>(bytes) / (1 << 20));
  return text;
}

/// Threads that have the same name, state and mask share a row.
void add_thread_rows(std::vector<Row>& table, int rank, const RunningProcess& process) {
  struct Alike {
    const RunningThread* first = nullptr;
    int count = 0;
    CpuSet ran_on;
  };
  std::vector<Alike> groups;
  for (const RunningThread& thread : process.threads) {
    auto group = std::ranges::find_if(groups, [&](const Alike& other) {
      return other.first->name == thread.name && other.first->busy == thread.busy &&
             other.first->cpus == thread.cpus;
    });
    if (group == groups.end()) group = groups.insert(group, {&thread});
    ++group->count;
    group->ran_on.insert(thread.last_cpu);
  }
  for (const auto& [first, count, ran_on] : groups) {
    table.push_back({std::to_string(rank), std::to_string(count), first->name,
                     first->busy ? "busy" : "idle", to_string(first->cpus), to_string(ran_on)});
  }
}

}  // namespace

std::string render_processes(const NodeLayout& layout, const ShownNode& node) {
  std::vector<Row> processes{{"RANK", "PID", "PROGRAM", "MEMORY (NUMA:MiB)", "GPUS OPEN"}};
  std::vector<Row> threads{{"RANK", "THREADS", "NAME", "STATE", "CPUS", "LAST ON"}};
  for (std::size_t local = 0; local < layout.ranks.size(); ++local) {
    const std::optional<RunningProcess>& process = layout.ranks[local].process;
    if (!process) return {};
    std::string gpus;
    for (const GpuId& id : process->open_gpus) add_item(gpus, " ", to_string(id));
    processes.push_back({std::to_string(node.ranks[local]), std::to_string(process->pid),
                         process->program, memory_by_node(*process), gpus});
    add_thread_rows(threads, node.ranks[local], *process);
  }
  return '\n' + render_table(std::move(processes)) + '\n' + render_table(std::move(threads));
}

}  // namespace rankfit::cli
