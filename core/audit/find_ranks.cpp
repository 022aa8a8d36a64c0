#include "core/audit/find_ranks.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

using Pids = std::set<int>;

/// The processes of one start of one launcher, by rank.
using Launch = std::map<int, Pids>;

bool names_job(const Environment& environment, std::string_view job) {
  const auto pbs = lookup(environment, "PBS_JOBID");
  return std::ranges::count(slurm::names_of_job(environment), job) > 0 || pbs == job ||
         (pbs && pbs->substr(0, pbs->find('.')) == job) ||
         lookup(environment, "LSB_JOBID") == job || lookup(environment, "FLUX_JOB_ID") == job;
}

class RankFinder {
 public:
  RankFinder(const ProcessTable& processes, int own_pid)
      : processes_(processes), own_pid_(own_pid) {
    for (const auto& [pid, process] : processes) children_[process.parent].push_back(pid);
  }

  /// `pid` first.
  [[nodiscard]] std::vector<int> with_descendants(int pid) const {
    std::vector<int> family{pid};
    for (std::size_t next = 0; next < family.size() && family.size() <= processes_.size(); ++next) {
      const auto children = children_.find(family[next]);
      if (children == children_.end()) continue;
      std::ranges::copy_if(children->second, std::back_inserter(family),
                           [&](int child) { return child != own_pid_; });
    }
    return family;
  }

  template <class Test>
  [[nodiscard]] Pids where(Test test) const {
    Pids pids;
    for (const auto& [pid, process] : processes_) {
      if (pid != own_pid_ && process.environment && test(process)) pids.insert(pid);
    }
    return pids;
  }

  const Launcher& launcher_of(int pid) {
    const auto [entry, is_new] = launchers_.try_emplace(pid);
    if (!is_new || !processes_.contains(pid) || !processes_.at(pid).environment)
      return entry->second;
    return entry->second = detect_launcher(*processes_.at(pid).environment, [&] {
             std::vector<Ancestor> ancestry;
             for (const int ancestor : ancestors_of(pid)) {
               const ProcessEntry& process = processes_.at(ancestor);
               ancestry.push_back(
                   {ancestor, process.start_time, process.name, process.environment});
             }
             return ancestry;
           });
  }

  /// What the ranks of its launch share; empty for a process that is no rank.
  std::string launch_of(int pid) {
    const Launcher& launcher = launcher_of(pid);
    if (launcher.kind == LauncherKind::none) return {};
    return fmt::format("{}:{}", to_string(launcher.kind), launcher.job);
  }

  /// The largest launch among these processes. A launch whose ranks only start others is skipped.
  /// Where there is none, their busiest program is a job of one rank.
  FoundRanks ranks_among(const Pids& pids) {
    std::map<std::string, Launch> launches;
    Pids outer;
    for (const int pid : pids) {
      const std::string launch = launch_of(pid);
      if (launch.empty()) continue;
      const Launcher& launcher = launcher_of(pid);
      launches[launch][launcher.world_rank.value_or(launcher.local_rank.value_or(0))].insert(pid);
      for (const int ancestor : ancestors_of(pid)) {
        if (pids.contains(ancestor) && launch_of(ancestor) != launch) outer.insert(ancestor);
      }
    }
    for (const int pid : outer) launches.erase(launch_of(pid));
    if (launches.empty()) return {{rank_of(0, pids)}};

    const auto largest = std::ranges::max_element(
        launches, {}, [](const auto& launch) { return launch.second.size(); });
    FoundRanks found;
    for (const auto& [rank, members] : largest->second)
      found.ranks.push_back(rank_of(rank, members));
    launches.erase(largest);
    for (const auto& [name, launch] : launches) {
      found.notes.push_back(finding_for(
          "other-launch", {},
          fmt::format("another launch has {} on this node; --pid {} audits it",
                      counted(launch.size(), "rank"), *launch.begin()->second.begin())));
    }
    return found;
  }

 private:
  [[nodiscard]] std::vector<int> ancestors_of(int pid) const {
    std::vector<int> ancestors;
    for (pid = processes_.at(pid).parent;
         processes_.contains(pid) && std::ssize(ancestors) < limits::nesting;
         pid = processes_.at(pid).parent) {
      ancestors.push_back(pid);
    }
    return ancestors;
  }

  /// A script or a tool such as `time` may have other CPUs than the program that it waits for.
  [[nodiscard]] bool only_waits(int pid, const Pids& members) const {
    constexpr std::array<std::string_view, 13> wrappers{
        "sh",      "bash", "dash",    "zsh",  "ksh",    "csh",    "tcsh",
        "busybox", "time", "timeout", "perf", "strace", "starter"};
    const auto children = children_.find(pid);
    return children != children_.end() &&
           std::ranges::count(wrappers, processes_.at(pid).name) > 0 &&
           std::ranges::any_of(children->second,
                               [&](int child) { return members.contains(child); });
  }

  FoundRank rank_of(int rank, const Pids& members) {
    std::vector<int> busiest;
    long most = -1;
    for (const int pid : members) {
      const auto is_program = [&](int other) {
        return members.contains(other) && !only_waits(other, members);
      };
      if (!is_program(pid) || std::ranges::any_of(ancestors_of(pid), is_program)) continue;
      std::vector<int> family = with_descendants(pid);
      long ticks = 0;
      for (const int member : family) ticks += processes_.at(member).ticks;
      if (ticks <= most) continue;
      most = ticks;
      busiest = std::move(family);
    }
    if (busiest.empty()) busiest = {*members.begin()};
    const ProcessEntry& program = processes_.at(busiest.front());
    return {rank, launcher_of(program.pid), std::move(busiest),
            members.contains(program.parent) ? std::optional(program.parent) : std::nullopt};
  }

  const ProcessTable& processes_;
  int own_pid_;
  std::map<int, std::vector<int>> children_;
  std::map<int, Launcher> launchers_;
};

/// srun's tasks are not its descendants, but each knows the port that it listens on.
Pids tasks_of_srun(const NodeProcesses& node, const RankFinder& finder, const ProcessEntry& srun) {
  const std::set<int> ports = node.listening_ports(srun.pid);
  const auto job = srun.environment ? slurm::job_id(*srun.environment) : std::nullopt;
  return finder.where([&](const ProcessEntry& task) {
    const auto port = slurm::srun_port(*task.environment);
    return port && ports.contains(*port) && (!job || job == slurm::job_id(*task.environment));
  });
}

}  // namespace

FoundRanks ranks_of_process(const NodeProcesses& node, int pid) {
  const ProcessTable& processes = node.table;
  if (!processes.contains(pid)) refuse("{} has no process {}", node.host, pid);
  if (pid == node.own_pid) refuse("the process {} is this command itself", pid);
  RankFinder finder(processes, node.own_pid);
  Pids pids;
  for (const int member : finder.with_descendants(pid)) {
    pids.insert(member);
    if (processes.at(member).name == "srun")
      pids.merge(tasks_of_srun(node, finder, processes.at(member)));
  }
  // If `pid` is a rank that has started no ranks, every rank of its launch is audited.
  const std::string launch = finder.launch_of(pid);
  const auto is_of_launch = [&](int member) { return finder.launch_of(member) == launch; };
  if (!launch.empty() && finder.launcher_of(pid).local_size != 1 &&
      std::ranges::all_of(pids, is_of_launch)) {
    pids = finder.where([&](const ProcessEntry& other) { return is_of_launch(other.pid); });
  }
  return finder.ranks_among(pids);
}

FoundRanks ranks_of_job(const NodeProcesses& node, std::string_view job) {
  const ProcessTable& processes = node.table;
  RankFinder finder(processes, node.own_pid);
  // Under srun --overlap the caller is a step of the job too.
  const std::string own_launch = finder.launch_of(node.own_pid);
  const Pids pids = finder.where([&](const ProcessEntry& process) {
    return names_job(*process.environment, job) && process.name != "srun" &&
           process.name != "slurmstepd" &&
           (own_launch.empty() || finder.launch_of(process.pid) != own_launch);
  });
  if (!pids.empty()) return finder.ranks_among(pids);
  const bool some_are_closed =
      std::ranges::any_of(processes, [](const auto& entry) { return !entry.second.environment; });
  refuse("job {} has no process on {}{}", in_quotes(job), node.host,
         some_are_closed
             ? " that may be read; to audit another user's job, run as that user or as root"
             : "");
}

}  // namespace rankfit
