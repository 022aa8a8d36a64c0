#include "core/audit/find_ranks.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/audit/finding_set.hpp"
#include "core/audit/finding_table.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

using Pids = std::set<int>;

/// The processes of one start of one launcher, by rank.
using Launch = std::map<int, Pids>;

/// Those of the schedulers other than Slurm.
constexpr std::array job_variables{"PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"};

bool names_job(const Environment& environment, std::string_view job) {
  const auto pbs = lookup(environment, "PBS_JOBID");
  const auto has_job = [&](const char* name) { return lookup(environment, name) == job; };
  return std::ranges::count(slurm::names_of_job(environment), job) > 0 ||
         std::ranges::any_of(job_variables, has_job) ||
         (pbs && pbs->substr(0, pbs->find('.')) == job);
}

/// Empty for a process that belongs to no job.
std::string job_of(const Environment& environment) {
  if (const auto id = slurm::job_id(environment)) return std::string(*id);
  for (const char* name : job_variables) {
    if (const auto id = lookup(environment, name)) return std::string(*id);
  }
  return {};
}

/// A script or a tool such as `time` may have other CPUs than the program that it waits for.
bool is_wrapper(const ProcessEntry& process) {
  constexpr std::array<std::string_view, 13> wrappers{
      "sh",      "bash", "dash",    "zsh",  "ksh",    "csh",    "tcsh",
      "busybox", "time", "timeout", "perf", "strace", "starter"};
  return std::ranges::count(wrappers, process.name) > 0;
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

  /// The launches among these processes, but for those whose ranks only start others; then their
  /// other programs. Under srun --overlap the caller is a step too, whose `own_launch` is none.
  std::vector<FoundLaunch> launches_among(const Pids& pids, const std::string& own_launch = {}) {
    std::map<std::string, Launch> launches;
    Pids outer;
    Pids others;
    for (const int pid : pids) {
      const std::string launch = launch_of(pid);
      if (launch.empty() || launch == own_launch) {
        others.insert(pid);
        continue;
      }
      const Launcher& launcher = launcher_of(pid);
      launches[launch][launcher.world_rank.value_or(launcher.local_rank.value_or(0))].insert(pid);
      for (const int ancestor : ancestors_of(pid)) {
        if (pids.contains(ancestor) && launch_of(ancestor) != launch) outer.insert(ancestor);
      }
    }
    for (const int pid : outer) launches.erase(launch_of(pid));

    std::vector<FoundLaunch> found;
    found.reserve(launches.size() + 1);
    for (const auto& [key, launch] : launches) found.push_back(as_found(launch));
    std::ranges::stable_sort(found, std::greater(),
                             [](const FoundLaunch& launch) { return launch.ranks.size(); });
    FoundLaunch script{.is_script = true, .has_launches_beside = !found.empty()};
    for (const int pid : programs_among(others, outer)) {
      if (!starts_launches(pid)) script.ranks.push_back(rank_for(0, pid, others, Launcher()));
    }
    if (script.ranks.empty()) return found;
    const std::string job = job_of_process(script.ranks.front().pids.front());
    script.name = job.empty() ? "the script" : "the script of job " + job;
    found.push_back(std::move(script));
    return found;
  }

  [[nodiscard]] FoundRank rank_for(int rank, int pid, const Pids& members,
                                   Launcher launcher) const {
    const int parent = processes_.at(pid).parent;
    return {rank, std::move(launcher), with_descendants(pid),
            members.contains(parent) ? std::optional(parent) : std::nullopt};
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

  [[nodiscard]] std::string job_of_process(int pid) const {
    const std::optional<Environment>& environment = processes_.at(pid).environment;
    return environment ? job_of(*environment) : "";
  }

  /// Whether it is Slurm's, or the caller once more on behalf of its launcher.
  [[nodiscard]] bool starts_launches(int pid) {
    const std::string& name = processes_.at(pid).name;
    return name == "srun" || name == "slurmstepd" ||
           (!launch_of(pid).empty() && name == processes_.at(own_pid_).name);
  }

  /// The outermost of `members` that do more than wait for another, or for one of `launchers`.
  [[nodiscard]] std::vector<int> programs_among(const Pids& members,
                                                const Pids& launchers = {}) const {
    const auto is_member = [&](int pid) { return members.contains(pid); };
    const auto is_program = [&](int pid) {
      if (!is_member(pid)) return false;
      const auto children = children_.find(pid);
      if (children == children_.end() || !is_wrapper(processes_.at(pid))) return true;
      return std::ranges::none_of(children->second, is_member);
    };
    std::vector<int> programs;
    for (const int pid : members) {
      if (is_program(pid) && !launchers.contains(pid) &&
          std::ranges::none_of(ancestors_of(pid), is_program))
        programs.push_back(pid);
    }
    return programs;
  }

  [[nodiscard]] long ticks_of_family(int pid) const {
    long ticks = 0;
    for (const int member : with_descendants(pid)) ticks += processes_.at(member).ticks;
    return ticks;
  }

  /// Of a rank's programs, the busiest stands for it.
  FoundLaunch as_found(const Launch& launch) {
    FoundLaunch found;
    std::vector<int> left_out;
    for (const auto& [rank, members] : launch) {
      std::vector<int> programs = programs_among(members);
      if (programs.empty()) programs = {*members.begin()};
      const int busiest =
          *std::ranges::max_element(programs, {}, [&](int pid) { return ticks_of_family(pid); });
      found.ranks.push_back(rank_for(rank, busiest, members, launcher_of(busiest)));
      std::ranges::remove_copy(programs, std::back_inserter(left_out), busiest);
    }
    if (auto note =
            note_on_other_programs(processes_, left_out, "only a rank's busiest is audited"))
      found.notes.push_back(*std::move(note));

    const FoundRank& first = found.ranks.front();
    const int pid = first.pids.front();
    const std::string job = job_of_process(pid);
    if (first.launcher.kind == LauncherKind::slurm) {
      found.name = "Slurm step " + slurm::step_name(*processes_.at(pid).environment);
    } else {
      found.name = fmt::format("the launch of pid {}{}", pid, job.empty() ? "" : " in job " + job);
    }
    return found;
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

std::vector<FoundLaunch> launches_of_process(const NodeProcesses& node, int pid) {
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
  std::vector<FoundLaunch> found = finder.launches_among(pids);
  if (found.empty())
    found.push_back({"the process", {finder.rank_for(0, pid, pids, finder.launcher_of(pid))}});
  return found;
}

std::vector<FoundLaunch> launches_of_job(const NodeProcesses& node, std::string_view job) {
  const ProcessTable& processes = node.table;
  RankFinder finder(processes, node.own_pid);
  const Pids pids = finder.where([&](const ProcessEntry& process) {
    return names_job(*process.environment, job) && process.name != "slurmstepd";
  });
  std::vector<FoundLaunch> found = finder.launches_among(pids, finder.launch_of(node.own_pid));
  if (!found.empty()) return found;
  const bool some_are_closed =
      std::ranges::any_of(processes, [](const auto& entry) { return !entry.second.environment; });
  refuse("job {} has no process on {}{}", in_quotes(job), node.host,
         some_are_closed
             ? " that may be read; to audit another user's job, run as that user or as root"
             : "");
}

std::vector<FoundLaunch> launches_of_node(const NodeProcesses& node) {
  RankFinder finder(node.table, node.own_pid);
  std::map<std::pair<std::size_t, std::string>, Pids> jobs;  // so that job 9 comes before job 10
  for (const int pid : finder.where([](const auto& one) { return one.name != "slurmstepd"; })) {
    const std::string job = job_of(*node.table.at(pid).environment);
    if (!job.empty() || !finder.launch_of(pid).empty()) jobs[{job.size(), job}].insert(pid);
  }
  std::vector<FoundLaunch> found;
  for (const auto& [job, pids] : jobs)
    std::ranges::move(finder.launches_among(pids, finder.launch_of(node.own_pid)),
                      std::back_inserter(found));
  return found;
}

std::optional<Finding> note_on_closed_tasks(const ProcessTable& processes) {
  const auto closed = std::ranges::count_if(processes, [&](const auto& entry) {
    const ProcessEntry& process = entry.second;
    // The step that holds a job's logins has only a sleep, which is root's.
    return !process.environment && process.name != "sleep" && processes.contains(process.parent) &&
           processes.at(process.parent).name == "slurmstepd";
  });
  if (closed == 0) return std::nullopt;
  return finding_for("process-unreadable", {},
                     fmt::format("this user may not read {} of Slurm; root sees them all",
                                 counted(closed, "more task")));
}

std::optional<Finding> note_on_other_programs(const ProcessTable& processes,
                                              const std::vector<int>& pids, std::string_view why) {
  std::vector<std::string> names;
  for (const int pid : pids) {
    if (!is_wrapper(processes.at(pid)))
      names.push_back(fmt::format("{} (pid {})", processes.at(pid).name, pid));
  }
  if (names.empty()) return std::nullopt;
  return finding_for(
      "other-program", {},
      fmt::format("{} {} left out, as {}", abridged(names), names.size() == 1 ? "is" : "are", why));
}

}  // namespace rankfit
