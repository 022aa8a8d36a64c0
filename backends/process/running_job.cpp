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

  [[nodiscard]] RunningLaunches read() const {
    std::vector<FoundLaunch> found = find();
    std::vector<std::vector<ThreadSamples>> first(found.size());
    for (std::size_t index = 0; index < found.size(); ++index) {
      for (const FoundRank& rank : found[index].ranks)
        first[index].push_back(sample_rank(root_, rank));
    }
    const auto interval = found.empty() ? std::chrono::nanoseconds() : source_.pause();

    RunningLaunches running{host_name()};
    if (const auto note = given_->whole_node ? note_on_closed_tasks(processes_) : std::nullopt)
      running.notes.push_back(*note);
    for (std::size_t index = 0; index < found.size(); ++index) {
      RunningJob launch = observe(found[index], first[index], interval);
      if (launch.ranks.empty()) {
        running.notes.insert(running.notes.end(), launch.notes.begin(), launch.notes.end());
      } else {
        running.launches.push_back(std::move(launch));
      }
    }
    return running;
  }

 private:
  [[nodiscard]] std::vector<FoundLaunch> find() const {
    const NodeProcesses node{host_name(), processes_, ::getpid(),
                             [&](int pid) { return listening_ports(root_, pid); }};
    if (given_->whole_node) return launches_of_node(node);
    return given_->pid ? launches_of_process(node, *given_->pid)
                       : launches_of_job(node, given_->job);
  }

  [[nodiscard]] Environment environment_of(int pid) const {
    return processes_.at(pid).environment.value_or(Environment());
  }

  /// Adds a note for each rank that ends meanwhile or is closed to the caller.
  [[nodiscard]] RunningJob observe(FoundLaunch& found, const std::vector<ThreadSamples>& first,
                                   std::chrono::nanoseconds interval) const {
    RunningJob launch{.name = found.name, .notes = std::move(found.notes)};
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
        launch.notes.push_back(finding_for(
            "process-ended", {},
            fmt::format("{} (pid {}) ended meanwhile, and is left out",
                        found.is_script ? process.name : fmt::format("rank {}", rank.rank),
                        process.pid)));
        continue;
      }
      if (!process.environment) {
        launch.notes.push_back(finding_for(
            "process-unreadable", {},
            fmt::format("this user may not read pid {}, so only its CPUs are known, and not its "
                        "launcher, memory or GPUs; run the command as its owner or as root",
                        process.pid)));
      }
      launch.ranks.push_back(observe_rank(rank, std::move(threads)));
    }
    if (found.is_script) {
      const std::vector<int> idle = keep_active_programs(launch.ranks, found.has_launches_beside);
      if (auto note = note_on_other_programs(processes_, idle, "no thread was busy"))
        launch.notes.push_back(*std::move(note));
    }
    if (launch.ranks.empty()) return launch;
    observe_visible_gpus(launch.ranks);
    const int pid = launch.ranks.front().process->pid;
    launch.launcher = found.ranks.front().launcher;
    launch.environment = environment_of(pid);
    launch.cpu_quota = sysfs::cgroup_quota(root_, std::to_string(pid));
    return launch;
  }

  [[nodiscard]] RankReport observe_rank(const FoundRank& rank,
                                        std::vector<RunningThread> threads) const {
    const int pid = rank.pids.front();
    const Environment environment = environment_of(pid);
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
    std::set<std::string> files;
    for (const int member : rank.pids) files.merge(open_files(root_, member));
    seen.process->open_gpus = gpus_behind(root_, machine_, files);
    return seen;
  }

  void observe_memory(const FoundRank& rank, RankReport& seen) const {
    ProcessMemory memory = memory_of_process(root_, rank.pids.front());
    seen.memory_policy = std::move(memory.policy);
    seen.state.memory_nodes = std::move(memory.policy_nodes);
    seen.state.allowed_memory = std::move(memory.allowed_nodes);
    seen.process->memory_bytes = std::move(memory.bytes);
  }

  /// What one task's variables mean shows only beside those of the others.
  void observe_visible_gpus(std::vector<RankReport>& ranks) const {
    bool is_renumbered = false;
    bool has_gpus = machine_.gpus().empty();
    for (const RankReport& rank : ranks) {
      const Environment environment = environment_of(rank.process->pid);
      is_renumbered = is_renumbered || shows_renumbered_gpus(environment);
      has_gpus = has_gpus || !rank.process->open_gpus.empty() || may_hold_gpus(environment);
    }
    for (RankReport& rank : ranks) {
      if (!has_gpus) {
        rank.asked.insert(rank.asked.begin(), {"gpus-per-rank", "0"});
      } else if (processes_.at(rank.process->pid).environment) {
        observe_gpus(is_renumbered, rank);
      }
    }
  }

  void observe_gpus(bool is_renumbered, RankReport& seen) const {
    const std::vector<GpuId>& open = seen.process->open_gpus;
    RankState& state = seen.state;
    state.devices = gpus_seen_with(source_.root, machine_, environment_of(seen.process->pid),
                                   is_renumbered, state.gpus.empty() ? open : state.gpus);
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

RunningLaunches read_launches(const RunningJobSource& source, const Topology& machine,
                              const Settings& given) {
  RunningLaunches running = RunningJobReader(source, machine, given).read();
  if (running.launches.empty() && !given->whole_node)
    refuse("the job's processes on {} ended before they were read", running.host);
  return running;
}

}  // namespace rankfit
