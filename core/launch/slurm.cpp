#include "core/launch/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/host_list.hpp"
#include "core/launch/launcher_lines.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/options/cpu_list.hpp"

namespace rankfit::slurm {
namespace {

/// The entry for each node in a list such as "2(x3),1": three nodes of 2 tasks, then one of 1. It
/// is empty for a bad list.
std::vector<int> counts_by_node(std::string_view list) {
  std::vector<int> counts;
  for (const std::string_view run : split(list, ',')) {
    const std::size_t times = run.find("(x");
    std::optional<int> nodes = 1;
    if (times != std::string_view::npos) {
      if (!run.ends_with(')')) return {};
      nodes = parse_integer(run.substr(times + 2, run.size() - times - 3));
    }
    const std::optional<int> count = parse_integer(run.substr(0, times));
    if (!count || nodes < 1 || *nodes > limits::ranks - std::ssize(counts)) return {};
    counts.insert(counts.end(), *nodes, *count);
  }
  return counts;
}

// The list by node is sorted by host, while in a heterogeneous job the nodes count by component.
std::optional<int> local_size(const Environment& environment) {
  const std::string_view tasks = trim(lookup(environment, "SLURM_GTIDS").value_or(""));
  if (!tasks.empty()) return static_cast<int>(split(tasks, ',').size());
  const auto counts = counts_by_node(lookup(environment, "SLURM_STEP_TASKS_PER_NODE").value_or(""));
  const auto node = rank_number(environment, "SLURM_NODEID");
  return node && *node < std::ssize(counts) ? std::optional(counts[*node]) : std::nullopt;
}

// The variable alone is no proof, because the srun of Slurm 22.05 ignores what sbatch was told.
bool user_chose_size_of_masks(const Environment& environment, int cpus_each) {
  const auto asked = rank_number(environment, "SLURM_CPUS_PER_TASK");
  return asked && cpus_each >= *asked;
}

/// Slurm writes "0x00F0", with all masks equally wide.
bool is_spelt_by_slurm(std::string_view mask, std::size_t width) {
  return mask.size() == width && width > 2 && mask.starts_with("0x") &&
         mask.find_first_not_of("0123456789ABCDEF", 2) == mask.npos;
}

/// "per_task:2" or "mask_gpu:0x3,0xc", from "gpu:per_task:2" or
/// "gres/gpu:verbose,per_task:2+gres/nic:...".
std::string_view gpu_binding(const Environment& environment) {
  for (const char* name : {"SLURMD_TRES_BIND", "SLURM_TRES_BIND"}) {
    for (std::string_view binding : split(lookup(environment, name).value_or(""), '+')) {
      if (binding.starts_with("gres/")) binding.remove_prefix(binding.find('/') + 1);
      if (binding.starts_with("gpu:")) return binding.substr(binding.find(':') + 1);
    }
  }
  return lookup(environment, "SLURM_GPU_BIND").value_or("");
}

/// The number is the end of "2", "a100:2", "gres/gpu=2" or "per_task:2".
std::optional<int> count_in(std::string_view text) {
  return parse_integer(text.substr(text.find_last_of(":=") + 1));
}

std::optional<int> gpus_per_task(const Environment& environment) {
  if (const std::string_view binding = gpu_binding(environment);
      binding.find("per_task:") != binding.npos)
    return count_in(binding);
  for (const std::string_view item :
       split(lookup(environment, "SLURM_TRES_PER_TASK").value_or(""), ',')) {
    if (item.starts_with("gres/gpu") || item.starts_with("gres:gpu")) return count_in(item);
  }
  return count_in(lookup(environment, "SLURM_GPUS_PER_TASK").value_or(""));
}

/// --hint=nomultithread sets this too.
bool has_one_thread_a_core(const Environment& environment) {
  return rank_number(environment, "SLURM_THREADS_PER_CORE") == 1;
}

std::vector<int> indexes_in(const Environment& environment, std::string_view name) {
  std::vector<int> indexes;
  for (const std::string_view entry : split(lookup(environment, name).value_or(""), ',')) {
    if (const auto index = parse_integer(entry); index >= 0) indexes.push_back(*index);
  }
  return indexes;
}

}  // namespace

LauncherEntry launcher() {
  return LauncherEntry{.kind = LauncherKind::slurm,
                       .name = "Slurm",
                       .marker = "SLURM_LOCALID",
                       .is_rank = is_task,
                       .local_rank = "SLURM_LOCALID",
                       .world_rank = "SLURM_PROCID",
                       .world_size = "SLURM_STEP_NUM_TASKS",
                       .derive_local_size = local_size,
                       .job_ids = {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT",
                                   "SLURM_CLUSTER_NAME", "SLURMD_NODENAME", "SLURM_GTIDS"},
                       .starters = {"slurmstepd"},
                       .widening_flag = "--cpus-per-task={}",
                       .user_chose_binding = user_chose_size_of_masks,
                       .line = srun_line};
}

std::vector<std::string> names_of_job(const Environment& environment) {
  std::vector<std::string> names;
  const auto add = [&](const char* whole, char separator, const char* part) {
    if (environment.contains(whole) && environment.contains(part))
      names.push_back(environment.at(whole) + separator + environment.at(part));
  };
  if (const auto id = job_id(environment)) names.emplace_back(*id);
  add("SLURM_JOB_ID", '.', "SLURM_STEP_ID");
  add("SLURM_ARRAY_JOB_ID", '_', "SLURM_ARRAY_TASK_ID");
  return names;
}

std::optional<std::string_view> job_id(const Environment& environment) {
  return lookup(environment, "SLURM_JOB_ID");
}

JobOwner job_owner(const Environment& environment) {
  const auto text = [&](const char* name) {
    return std::string(lookup(environment, name).value_or(""));
  };
  return {text("SLURM_JOB_PARTITION"), text("SLURM_JOB_ACCOUNT"), text("SLURM_JOB_USER")};
}

std::optional<int> allocated_cpus(const Environment& environment) {
  const auto counts = counts_by_node(lookup(environment, "SLURM_JOB_CPUS_PER_NODE").value_or(""));
  return counts.empty() ? std::nullopt : std::optional(std::ranges::min(counts));
}

bool reaches_beyond_job(const CpuSet& allowed, const Environment& environment) {
  return allocated_cpus(environment).value_or(allowed.size()) < allowed.size();
}

std::optional<std::size_t> memory_bytes(const Environment& environment) {
  const auto number = [&](const char* name) {
    return parse_integer<std::size_t>(lookup(environment, name).value_or("")).value_or(0);
  };
  const std::size_t mebibytes = std::max(
      {number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE"),
       number("SLURM_MEM_PER_GPU") * number("SLURM_GPUS_ON_NODE")});
  return mebibytes == 0 ? std::nullopt : std::optional(mebibytes << 20);
}

std::vector<int> job_gpus(const Environment& environment) {
  std::vector<int> gpus = indexes_in(environment, "SLURM_JOB_GPUS");
  for (const int gpu : step_gpus(environment)) gpus.push_back(gpu);
  return gpus;
}

std::string network_address(const Environment& environment) {
  return std::string(lookup(environment, "SLURM_TOPOLOGY_ADDR").value_or(""));
}

std::string included_path(std::string_view name, const Environment& environment) {
  std::string path(name);
  const std::size_t modifier = path.find("%c");
  if (modifier == path.npos) return path;
  const auto cluster = lookup(environment, "SLURM_CLUSTER_NAME");
  if (!cluster) refuse("%c stands for the cluster; give its name in SLURM_CLUSTER_NAME");
  return path.substr(0, modifier).append(*cluster) +
         included_path(name.substr(modifier + 2), environment);
}

std::optional<std::string_view> node_name(const Environment& environment) {
  return lookup(environment, "SLURMD_NODENAME");
}

std::optional<Allocation> allocation(const Environment& environment) {
  const std::string_view list = lookup(environment, "SLURM_JOB_NODELIST").value_or("");
  if (trim(list).empty()) return std::nullopt;
  std::size_t bytes_left = limits::input_bytes;
  Allocation job;
  for (std::string& host :
       in_context("SLURM_JOB_NODELIST", [&] { return expand_host_list(list, bytes_left); }))
    job.hosts.push_back({std::move(host)});
  // Inside a step on some of the nodes, the list of tasks is the step's.
  const auto tasks = counts_by_node(lookup(environment, "SLURM_TASKS_PER_NODE").value_or(""));
  for (std::size_t node = 0; tasks.size() == job.hosts.size() && node < tasks.size(); ++node)
    job.hosts[node].slots = tasks[node];

  // Where the user asked for no number of tasks, Slurm counts one for each CPU.
  const bool asked_for_tasks =
      environment.contains("SLURM_NTASKS") || environment.contains("SLURM_NTASKS_PER_NODE");
  if (asked_for_tasks && job.hosts.front().slots > 1) return job;
  for (const char* name : {"SLURM_GPUS_PER_NODE", "SLURM_GPUS_ON_NODE"}) {
    if (const auto gpus = count_in(lookup(environment, name).value_or(""));
        gpus > 0 && !job.gpus_per_node)
      job.gpus_per_node = gpus;
  }
  return job;
}

std::vector<int> step_gpus(const Environment& environment) {
  return indexes_in(environment, "SLURM_STEP_GPUS");
}

std::optional<int> step_cpus(const Environment& environment) {
  return rank_number(environment, "SLURM_CPUS_ON_NODE");
}

std::optional<int> srun_port(const Environment& environment) {
  return rank_number(environment, "SLURM_SRUN_COMM_PORT");
}

bool is_ordinary_step(const Environment& environment) {
  return environment.contains("SLURM_STEP_ID") && is_task(environment) &&
         !environment.contains("SLURM_PTY_PORT");
}

bool has_one_task_a_node(const Environment& environment) {
  return rank_number(environment, "SLURM_STEP_NUM_TASKS") <=
         rank_number(environment, "SLURM_STEP_NUM_NODES");
}

// Slurm does not say who chose a binding, and turns --cpu-bind=cores into masks as it does its own
// choice. Left to itself it gives the tasks all of the step's CPUs: together, or in equal parts of
// which the first task has the first. Told how many threads of a core to use, it binds to only as
// many threads as the tasks ask for.
bool user_chose_cpus(const Environment& environment) {
  const auto type = lookup(environment, "SLURM_CPU_BIND_TYPE");
  if (!type || type->empty()) return false;
  if (type->find("mask_cpu") == type->npos) return true;
  const auto texts = split(lookup(environment, "SLURM_CPU_BIND_LIST").value_or(""), ',');
  std::vector<CpuSet> masks;
  CpuSet all;
  for (const std::string_view text : texts) {
    if (!is_spelt_by_slurm(text, texts.front().size())) return true;
    all |= masks.emplace_back(parse_cpus(text));
  }
  const int each = masks.front().size();
  if (all.empty() || !masks.front().contains(all.first()) ||
      std::ranges::count(masks, each, &CpuSet::size) < std::ssize(masks))
    return true;
  const bool overlap = std::ssize(masks) * each > all.size();
  if (overlap && std::ssize(masks) <= all.size()) return true;
  return all.size() < step_cpus(environment) && !environment.contains("SLURM_THREADS_PER_CORE");
}

bool user_chose_memory(const Environment& environment) {
  const std::string_view type = lookup(environment, "SLURM_MEM_BIND_TYPE").value_or("");
  return !type.empty() && type != "none";
}

Defaults requests(const Environment& environment) {
  Defaults settings;
  const auto add = [&](const char* name, std::string value, const char* option) {
    settings.push_back(
        {name, std::move(value), Origin::launcher, fmt::format("Slurm's {}", option)});
  };
  if (const auto gpus = gpus_per_task(environment); gpus > 0 && gpus <= limits::devices) {
    add("gpus-per-rank", std::to_string(*gpus), "--gpus-per-task");
  } else if (gpu_binding(environment).find("mask_gpu:") != std::string_view::npos) {
    add("gpus-per-rank", "all", "--gpu-bind");
  }
  if (has_one_thread_a_core(environment)) add("no-smt", "true", "--threads-per-core");
  // Memory that is to be local follows a task that moves. Any other policy stays as Slurm set it.
  if (lookup(environment, "SLURM_MEM_BIND_TYPE") == "local") {
    add("mem", environment.contains("SLURM_MEM_BIND_PREFER") ? "preferred" : "local", "--mem-bind");
  } else if (user_chose_memory(environment)) {
    add("mem", "none", "--mem-bind");
  }
  return settings;
}

std::string step_name(const Environment& environment) {
  const std::string job(job_id(environment).value_or("?"));
  return is_ordinary_step(environment) ? job + '.' + environment.at("SLURM_STEP_ID") : job;
}

// A batch script and salloc's shell have SLURM_LOCALID too, but are not tasks of a step.
bool is_task(const Environment& environment) {
  if (!environment.contains("SLURM_LOCALID")) return false;
  constexpr unsigned first_special_step = 0xfffffff0;
  const auto step = lookup(environment, "SLURM_STEP_ID");
  if (!step) {
    return environment.contains("SLURM_STEP_TASKS_PER_NODE") ||
           rank_number(environment, "SLURM_LOCALID") != 0 ||
           rank_number(environment, "SLURM_PROCID").value_or(0) != 0;
  }
  return parse_integer<unsigned>(*step).value_or(first_special_step) < first_special_step;
}

bool is_first_task_of_node(const Environment& environment) {
  return rank_number(environment, "SLURM_LOCALID").value_or(0) == 0;
}

std::optional<int> task_pid(const Environment& environment) {
  const auto pid = parse_integer(lookup(environment, "SLURM_TASK_PID").value_or(""));
  return pid > 0 ? pid : std::nullopt;
}

Environment renumbered_task(const Environment& environment, int ranks, int rank, int node_rank) {
  if (!is_task(environment) || rank_number(environment, "SLURM_STEP_NUM_TASKS") != ranks) return {};
  return {{"SLURM_PROCID", std::to_string(rank)}, {"SLURM_NODEID", std::to_string(node_rank)}};
}

}  // namespace rankfit::slurm
