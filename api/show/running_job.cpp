#include "api/show/running_job.hpp"

#include <unistd.h>

#include <algorithm>

#include "api/show/asked.hpp"
#include "api/show/find_ranks.hpp"
#include "api/show/gpus_of_process.hpp"
#include "api/show/nics_in_use.hpp"
#include "api/show/unused.hpp"
#include "backends/process/ancestry.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "core/launch/allocation.hpp"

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

/// The kernel counts waiting time only once the thread runs. So a thread that is runnable in both
/// samples also counts as busy.
std::vector<ShownThread> threads_between(const ThreadSamples& first, const ThreadSamples& second,
                                         std::chrono::nanoseconds interval) {
  std::vector<ShownThread> threads;
  for (const ThreadSample& thread : second) {
    const auto before = std::ranges::find(first, thread.id, &ThreadSample::id);
    const bool is_new = before == first.end();
    const auto demand = is_new ? thread.demand : thread.demand - before->demand;
    const bool busy = 4 * demand >= interval || (thread.runnable && !is_new && before->runnable);
    threads.push_back({thread.id, thread.name, thread.cpus, thread.last_cpu, busy});
  }
  return threads;
}

/// The helper threads of MPI and of GPU drivers are often left free to run anywhere, which says
/// nothing of the rank's binding.
CpuSet cpus_of_rank(const std::vector<ShownThread>& threads, const CpuSet& allowed) {
  CpuSet cpus = threads.front().cpus;
  for (const ShownThread& thread : threads) {
    if (thread.busy || !thread.cpus.includes(allowed)) cpus |= thread.cpus;
  }
  return cpus;
}

struct ObservedRank {
  RankReport report;
  ShownProcess process;
};

class RunningJobReader {
 public:
  RunningJobReader(const RunningJob& target, const Topology& machine, const PlanOptions& given)
      : target_(target),
        machine_(machine),
        given_(given),
        root_(target.root),
        processes_(list_processes(target.root)) {}

  [[nodiscard]] FoundRanks find() const {
    return target_.pid ? ranks_of_process(root_, processes_, *target_.pid, ::getpid())
                       : ranks_of_job(processes_, target_.job, ::getpid());
  }

  [[nodiscard]] Environment environment_of(const FoundRank& rank) const {
    return processes_.at(rank.pids.front()).environment.value_or(Environment());
  }

  /// Adds a note for each rank that ends meanwhile or is closed to the caller.
  [[nodiscard]] std::vector<ObservedRank> observe(FoundRanks& found) const {
    std::vector<ThreadSamples> first;
    first.reserve(found.ranks.size());
    for (const FoundRank& rank : found.ranks) first.push_back(sample_rank(root_, rank));
    const std::chrono::nanoseconds interval = target_.pause();

    std::vector<ObservedRank> observed;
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
        found.notes.push_back({"process-ended",
                               Severity::note,
                               {},
                               fmt::format("rank {} (pid {}) ended meanwhile, and is left out",
                                           rank.rank, process.pid)});
        continue;
      }
      if (!process.environment) {
        found.notes.push_back(
            {"process-unreadable",
             Severity::note,
             {},
             fmt::format("this user may not read pid {}, so only its CPUs are known, and not its "
                         "launcher, memory or GPUs; run the command as its owner or as root",
                         process.pid)});
      }
      observed.push_back(observe_rank(rank, std::move(threads)));
    }
    return observed;
  }

 private:
  [[nodiscard]] ObservedRank observe_rank(const FoundRank& rank,
                                          std::vector<ShownThread> threads) const {
    const int pid = rank.pids.front();
    const Environment environment = environment_of(rank);
    ObservedRank seen{.report = {.state = {.rank = rank.rank}},
                      .process = {pid, processes_.at(pid).name, std::move(threads)}};
    RankState& state = seen.report.state;
    const CpuSet allowed = cpuset_of(root_, pid).value_or(machine_.cpus()) & machine_.cpus();
    const CpuSet cpus = cpus_of_rank(seen.process.threads, allowed) & machine_.cpus();
    state.process = {host_name(), cpus, allowed | cpus, rank.launcher.local_size};
    state.process.shares_node = reaches_beyond_job(allowed, environment);
    for (const ShownThread& thread : seen.process.threads) {
      if (thread.busy) state.threads.push_back(thread.cpus);
    }
    NicsInUse nics = nics_in_use("", environment);
    state.nics = std::move(nics.names);
    seen.report.nic_source = std::move(nics.source);
    add_what_was_asked(seen.report, environment, given_);
    observe_memory(rank, seen);
    if (processes_.at(pid).environment) observe_gpus(rank, environment, seen);
    return seen;
  }

  void observe_memory(const FoundRank& rank, ObservedRank& seen) const {
    ProcessMemory memory = memory_of_process(root_, rank.pids.front());
    seen.report.memory_policy = std::move(memory.policy);
    seen.report.state.memory_nodes = std::move(memory.policy_nodes);
    seen.report.state.allowed_memory = std::move(memory.allowed_nodes);
    seen.process.memory_bytes = std::move(memory.bytes);
  }

  void observe_gpus(const FoundRank& rank, const Environment& environment,
                    ObservedRank& seen) const {
    std::set<std::string> files;
    for (const int pid : rank.pids) files.merge(open_files(root_, pid));
    const std::vector<GpuId>& open = seen.process.open_gpus = gpus_behind(root_, machine_, files);
    RankState& state = seen.report.state;
    state.devices =
        gpus_seen_with(target_.root, machine_, environment, state.gpus.empty() ? open : state.gpus);
    // A runtime may open all that it sees, so only a part of them tells which the rank drives.
    std::vector<GpuId> driven;
    for (const VisibleGpu& gpu : state.devices.gpus) {
      if (std::ranges::binary_search(open, gpu.id)) driven.push_back(gpu.id);
    }
    if (state.gpus.empty() && driven.size() < state.devices.gpus.size()) state.gpus = driven;
  }

  const RunningJob& target_;
  const Topology& machine_;
  const PlanOptions& given_;
  sysfs::Tree root_;
  ProcessTable processes_;
};

/// The machine with the job's cpuset in place of the caller's.
Topology with_job_cpuset(const Topology& machine, const std::vector<RankReport>& ranks) {
  MachineFacts facts = machine.facts();
  CpuSet& allowed = facts.allowed.emplace();
  for (const RankReport& rank : ranks) allowed |= rank.state.process.allowed;
  return Topology(std::move(facts));
}

}  // namespace

JobReport report_running_job(const RunningJob& target, const Topology& machine,
                             LayoutOptions options) {
  const RunningJobReader reader(target, machine, options.audit.plan);
  FoundRanks found = reader.find();
  std::vector<ObservedRank> observed = reader.observe(found);
  if (observed.empty())
    refuse("the job's processes on {} ended before they were read", host_name());

  std::vector<RankReport> reports;
  ShownNode node{host_name()};
  for (ObservedRank& rank : observed) {
    node.ranks.push_back(rank.report.state.rank);
    reports.push_back(std::move(rank.report));
  }
  const Launcher& launcher = found.ranks.front().launcher;
  options.audit.several_nodes =
      launcher.world_size > launcher.local_size.value_or(std::ssize(found.ranks));
  options.audit.launcher_binds = launcher.kind == LauncherKind::slurm;
  options.options_are_inherited = true;
  const Topology topology = with_job_cpuset(machine, reports);
  NodeLayout layout = lay_out_node(topology, reports, options);
  for (std::size_t local = 0; local < observed.size(); ++local)
    layout.ranks[local].process = std::move(observed[local].process);

  const Environment environment = reader.environment_of(found.ranks.front());
  add_what_is_unused(layout, topology, reports, environment);
  layout.findings.insert(layout.findings.end(), found.notes.begin(), found.notes.end());
  JobReport job{.layouts = {std::move(layout)}, .nodes = {node}};
  if (target.draw) job.pictures[0] = draw_node(topology, job.layouts.front(), node);
  describe_launch(job, launcher, environment, target.command);
  return job;
}

}  // namespace rankfit
