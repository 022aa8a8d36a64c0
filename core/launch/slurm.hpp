#pragma once

// All that rankfit reads from Slurm's variables.

#include <optional>
#include <rankfit/cpu_set.hpp>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "core/job/host_entry.hpp"
#include "core/launch/launcher_table.hpp"
#include "core/options/defaults.hpp"

namespace rankfit::slurm {

/// Its row of the launcher table.
LauncherEntry launcher();

// The job.

/// Its id, that of its step ("7.0") and that of its array task ("7_3"), as far as it has them.
std::vector<std::string> names_of_job(const Environment& environment);
std::optional<std::string_view> job_id(const Environment& environment);
JobOwner job_owner(const Environment& environment);
/// How many CPUs Slurm gave the job on a node: the fewest, where its nodes differ. Some sites count
/// cores and others threads. Nothing outside a Slurm job.
std::optional<int> allocated_cpus(const Environment& environment);
/// Whether `allowed` has more CPUs than Slurm gave the job, so that some may be other jobs'.
bool reaches_beyond_job(const CpuSet& allowed, const Environment& environment);
/// The memory that the job may use on this node, which Slurm may enforce without a cgroup.
std::optional<std::size_t> memory_bytes(const Environment& environment);
/// The node's indexes of the GPUs of the job and of its step.
std::vector<int> job_gpus(const Environment& environment);
/// The switches above this node, and its name: "spine0.leaf3.n17".
std::string network_address(const Environment& environment);

/// The file that an Include line names, where %c stands for the cluster.
std::string included_path(std::string_view name, const Environment& environment);
/// The name that Slurm has for this node.
std::optional<std::string_view> node_name(const Environment& environment);

struct Allocation {
  std::vector<HostEntry> hosts;  ///< with their tasks as slots, where Slurm says those
  /// The GPUs of a node, unless the user asked for several tasks on it. A training job then starts
  /// a rank for each of them.
  std::optional<int> gpus_per_node;
};
/// Nothing outside a job.
std::optional<Allocation> allocation(const Environment& environment);

// The step.

std::vector<int> step_gpus(const Environment& environment);
/// How many CPUs it has on this node, in Slurm's own count.
std::optional<int> step_cpus(const Environment& environment);
/// The port on which the srun that started it listens.
std::optional<int> srun_port(const Environment& environment);
/// Not a batch script, and not an interactive shell.
bool is_ordinary_step(const Environment& environment);

bool has_one_task_a_node(const Environment& environment);
bool user_chose_cpus(const Environment& environment);
bool user_chose_memory(const Environment& environment);
/// What the user told srun, as options of rankfit.
Defaults requests(const Environment& environment);
/// "7.0", or "7" for a batch script.
std::string step_name(const Environment& environment);

// The task.

/// Whether the process is a task of a step, or runs inside one.
bool is_task(const Environment& environment);
bool is_first_task_of_node(const Environment& environment);
std::optional<int> task_pid(const Environment& environment);
/// The variables that give the task another number, where the step's tasks are the job's ranks.
Environment renumbered_task(const Environment& environment, int ranks, int rank, int node_rank);

}  // namespace rankfit::slurm
