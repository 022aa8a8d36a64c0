#include "backends/process/running_job.hpp"

#include <unistd.h>

#include <algorithm>

#include "backends/device_source/procfs/other_process.hpp"
#include "backends/process/ancestry.hpp"
#include "backends/process/other_processes.hpp"
#include "backends/topology_source/sysfs/cgroup.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/audit/find_ranks.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

using ThreadSamples = std::vector<ThreadSample>;

ThreadSamples sample_rank(const sysfs::Tree& root, const FoundRank& rank) {
  ThreadSamples all;
  for (const int pid : rank.pids) {
    const ThreadSamples threads = sample_threads(root, pid);
    if (threads.empty() && pid == rank.pids.front()) return {};
    all.insert(all.end(), threads.begin(), threads.end());
  }
  return all;
}

class RunningJobReader {
 public:
  RunningJobReader(const RunningJobSource& source, const Topology& machine, const Settings& given)
      : source_(source),
        machine_(machine),
        given_(given),
        root_(source.root),
        processes_(list_processes(source.root)) {}

  [[nodiscard]] FoundRanks find() const {
    const NodeProcesses node{host_name(), processes_, ::getpid(),
                             [&](int pid) { return listening_ports(root_, pid); }};
    return given_->pid ? ranks_of_process(node, *given_->pid) : ranks_of_job(node, given_->job);
  }

  [[nodiscard]] Environment environment_of(const FoundRank& rank) const {
    return processes_.at(rank.pids.front()).environment.value_or(Environment());
  }

  /// Adds a note for each rank that ends meanwhile or is closed to the caller.
  [[nodiscard]] std::vector<RankReport> observe(FoundRanks& found) const {
    std::vector<ThreadSamples> first;
    first.reserve(found.ranks.size());
    for (const FoundRank& rank : found.ranks) first.push_back(sample_rank(root_, rank));
    const std::chrono::nanoseconds interval = source_.pause();

    std::vector<RankReport> observed;
    for (std::size_t index = 0; FoundRank & rank : found.ranks) {
      auto threads = threads_between(first[index++], sample_rank(root_, rank), interval);
      if (threads.empty() && rank.script) {
        // The rank is a script that runs one short program after another.
        rank.pids = {*rank.script};
        const ThreadSamples script = sample_rank(root_, rank);
        threads = threads_between(script, script, interval);
      }
      const ProcessEntry& process = processes_.at(rank.pids.front());
      if (threads.empty()) {
        found.notes.push_back(
            finding_for("process-ended", {},
                        fmt::format("rank {} (pid {}) ended meanwhile, and is left out", rank.rank,
                                    process.pid)));
        continue;
      }
      if (!process.environment) {
        found.notes.push_back(finding_for(
            "process-unreadable", {},
            fmt::format("this user may not read pid {}, so only its CPUs are known, and not its "
                        "launcher, memory or GPUs; run the command as its owner or as root",
                        process.pid)));
      }
      observed.push_back(observe_rank(rank, std::move(threads)));
    }
    return observed;
  }

 private:
  [[nodiscard]] RankReport observe_rank(const FoundRank& rank,
                                        std::vector<RunningThread> threads) const {
    const int pid = rank.pids.front();
    const Environment environment = environment_of(rank);
    RankReport seen{.state = {.rank = rank.rank},
                    .asked = placement_given(given_),
                    .process = RunningProcess{pid, processes_.at(pid).name, std::move(threads)}};
    RankState& state = seen.state;
    const CpuSet allowed = cpuset_of(root_, pid).value_or(machine_.cpus()) & machine_.cpus();
    const CpuSet cpus = cpus_of_rank(seen.process->threads, allowed) & machine_.cpus();
    state.process = {host_name(), cpus, allowed | cpus, rank.launcher.local_size};
    state.process.shares_node = slurm::reaches_beyond_job(allowed, environment);
    for (const RunningThread& thread : seen.process->threads) {
      if (thread.busy) state.threads.push_back(thread.cpus);
    }
    read_environment(seen, environment);
    observe_memory(rank, seen);
    if (processes_.at(pid).environment) observe_gpus(rank, environment, seen);
    return seen;
  }

  void observe_memory(const FoundRank& rank, RankReport& seen) const {
    ProcessMemory memory = memory_of_process(root_, rank.pids.front());
    seen.memory_policy = std::move(memory.policy);
    seen.state.memory_nodes = std::move(memory.policy_nodes);
    seen.state.allowed_memory = std::move(memory.allowed_nodes);
    seen.process->memory_bytes = std::move(memory.bytes);
  }

  void observe_gpus(const FoundRank& rank, const Environment& environment, RankReport& seen) const {
    std::set<std::string> files;
    for (const int pid : rank.pids) files.merge(open_files(root_, pid));
    const std::vector<GpuId>& open = seen.process->open_gpus = gpus_behind(root_, machine_, files);
    RankState& state = seen.state;
    state.devices =
        gpus_seen_with(source_.root, machine_, environment, state.gpus.empty() ? open : state.gpus);
    // A runtime may open all that it sees, so only a part of them tells which the rank drives.
    std::vector<GpuId> driven;
    for (const VisibleGpu& gpu : state.devices.gpus) {
      if (std::ranges::binary_search(open, gpu.id)) driven.push_back(gpu.id);
    }
    if (state.gpus.empty() && driven.size() < state.devices.gpus.size()) state.gpus = driven;
  }

  const RunningJobSource& source_;
  const Topology& machine_;
  const Settings& given_;
  sysfs::Tree root_;
  ProcessTable processes_;
};

}  // namespace

RunningJob read_running_job(const RunningJobSource& source, const Topology& machine,
                            const Settings& given) {
  const RunningJobReader reader(source, machine, given);
  FoundRanks found = reader.find();
  std::vector<RankReport> ranks = reader.observe(found);
  if (ranks.empty()) refuse("the job's processes on {} ended before they were read", host_name());
  const FoundRank& first = found.ranks.front();
  return {std::move(ranks), std::move(found.notes), first.launcher, reader.environment_of(first),
          sysfs::cgroup_quota(sysfs::Tree(source.root), std::to_string(first.pids.front()))};
}

}  // namespace rankfit
