#include "api/show/unused.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace rankfit {
namespace {

CpuSet cpus_held_by_job(const Topology& topology, const NodeLayout& layout,
                        const std::vector<RankReport>& ranks) {
  CpuSet held;
  for (const RankReport& rank : ranks) {
    const ProcessFacts& process = rank.state.process;
    held |= process.shares_node ? process.cpus : process.allowed;
  }
  for (const int core : topology.cores_of(layout.reserved))
    held = held - topology.cores()[core].cpus;
  return held;
}

void note_unused_cores(NodeLayout& layout, const Topology& topology, const CpuSet& held) {
  CpuSet busy;
  for (const ShownRank& rank : layout.ranks) {
    for (const ShownThread& thread : rank.process->threads) {
      if (thread.busy) busy.insert(thread.last_cpu);
    }
  }
  CpuSet unused = held;
  for (const int core : topology.cores_of(busy)) unused = unused - topology.cores()[core].cpus;
  if (unused.empty()) return;
  layout.findings.push_back(
      {"cores-unused",
       Severity::note,
       {},
       fmt::format("no busy thread was on {} of the job's {}: CPUs {}",
                   topology.cores_of(unused).size(),
                   counted(topology.cores_of(held).size(), "core"), to_string(unused))});
}

/// The job holds those that its ranks see, and those that Slurm lists for it.
void note_unused_gpus(NodeLayout& layout, const Topology& topology,
                      const Environment& environment) {
  std::set<GpuId> held;
  for (const char* name : {"SLURM_JOB_GPUS", "SLURM_STEP_GPUS"}) {
    for (const std::string_view entry : split(lookup(environment, name).value_or(""), ',')) {
      const auto index = parse_integer<std::size_t>(entry);
      if (index && *index < topology.gpus().size()) held.insert(topology.gpus()[*index].id);
    }
  }
  for (const ShownRank& rank : layout.ranks) {
    for (const ShownGpu& gpu : rank.gpus) held.insert(gpu.id);
  }
  const std::size_t total = held.size();
  for (const ShownRank& rank : layout.ranks) {
    for (const GpuId& id : rank.process->open_gpus) held.erase(id);
  }
  if (held.empty()) return;
  std::string ids;
  for (const GpuId& id : held) ids += ' ' + to_string(id);
  layout.findings.push_back({"gpus-unused",
                             Severity::note,
                             {},
                             fmt::format("no rank has opened {} of the job's {}:{}", held.size(),
                                         counted(total, "GPU"), ids)});
}

void note_remote_pages(NodeLayout& layout, const Topology& topology) {
  constexpr long long worth_a_note = 16 << 20;
  Finding note{"pages-remote",
               Severity::note,
               {},
               "most of their memory lies on NUMA nodes away from their CPUs"};
  for (int local = 0; const ShownRank& rank : layout.ranks) {
    const std::vector<int> hbm = topology.hbm_of(rank.cpus);
    long long near = 0;
    long long far = 0;
    for (const auto& [node, bytes] : rank.process->memory_bytes) {
      const bool is_near =
          std::ranges::count(rank.memory_beside, node) + std::ranges::count(hbm, node) > 0;
      (is_near ? near : far) += bytes;
    }
    if (far > std::max(near, worth_a_note) && !rank.memory_beside.empty())
      note.ranks.push_back(local);
    ++local;
  }
  if (!note.ranks.empty()) layout.findings.push_back(std::move(note));
}

}  // namespace

void add_what_is_unused(NodeLayout& layout, const Topology& topology,
                        const std::vector<RankReport>& ranks, const Environment& environment) {
  note_unused_cores(layout, topology, cpus_held_by_job(topology, layout, ranks));
  note_unused_gpus(layout, topology, environment);
  note_remote_pages(layout, topology);
}

}  // namespace rankfit
