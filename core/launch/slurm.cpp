#include "core/launch/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "core/launch/launcher_lines.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/options/cpu_list.hpp"

namespace rankfit::slurm {
namespace {

/// The entry for one node in a list such as "2(x3),1": three nodes of 2 tasks, then one of 1.
std::optional<int> tasks_on_node(std::string_view list, int node) {
  for (const std::string_view run : split(list, ',')) {
    const std::size_t times = run.find("(x");
    std::optional<int> nodes = 1;
    if (times != std::string_view::npos) {
      if (!run.ends_with(')')) return std::nullopt;
      nodes = parse_integer(run.substr(times + 2, run.size() - times - 3));
    }
    if (!nodes || *nodes < 1) return std::nullopt;
    if (node < *nodes) return parse_integer(run.substr(0, times));
    node -= *nodes;
  }
  return std::nullopt;
}

std::optional<int> local_size(const Environment& environment) {
  const auto list = lookup(environment, "SLURM_STEP_TASKS_PER_NODE");
  const auto node = rank_number(environment, "SLURM_NODEID");
  if (list && node) return tasks_on_node(*list, *node);
  const std::string_view tasks = trim(lookup(environment, "SLURM_GTIDS").value_or(""));
  if (tasks.empty()) return std::nullopt;
  return static_cast<int>(split(tasks, ',').size());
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
                                   "SLURM_CLUSTER_NAME", "SLURMD_NODENAME"},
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

std::optional<int> allocated_cpus(const Environment& environment) {
  std::optional<int> fewest;
  // The list reads "16(x3),8" for three nodes with 16 and one with 8.
  for (const std::string_view run :
       split(lookup(environment, "SLURM_JOB_CPUS_PER_NODE").value_or(""), ',')) {
    if (const auto count = parse_integer(run.substr(0, run.find('('))))
      fewest = std::min(*count, fewest.value_or(*count));
  }
  return fewest;
}

bool reaches_beyond_job(const CpuSet& allowed, const Environment& environment) {
  return allocated_cpus(environment).value_or(allowed.size()) < allowed.size();
}

std::vector<int> job_gpus(const Environment& environment) {
  std::vector<int> gpus = indexes_in(environment, "SLURM_JOB_GPUS");
  for (const int gpu : step_gpus(environment)) gpus.push_back(gpu);
  return gpus;
}

std::string network_address(const Environment& environment) {
  return std::string(lookup(environment, "SLURM_TOPOLOGY_ADDR").value_or(""));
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

bool has_tasks(const Environment& environment) {
  return environment.contains("SLURM_STEP_NUM_TASKS");
}

bool has_one_task_a_node(const Environment& environment) {
  return rank_number(environment, "SLURM_STEP_NUM_TASKS") <=
         rank_number(environment, "SLURM_STEP_NUM_NODES");
}

// Slurm does not say who chose a binding, and turns --cpu-bind=cores into masks as it does its own
// choice. Left to itself it gives the tasks all of the step's CPUs: together, or in equal parts of
// which the first task has the first.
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
  return all.empty() || all.size() < step_cpus(environment) ||
         !masks.front().contains(all.first()) ||
         std::ranges::count(masks, masks.front().size(), &CpuSet::size) < std::ssize(masks);
}

// --gpus-per-task implies the binding per_task, which only says how many GPUs a task wants.
bool user_chose_gpus(const Environment& environment) {
  for (const char* name : {"SLURMD_TRES_BIND", "SLURM_TRES_BIND", "SLURM_GPU_BIND"}) {
    const std::string_view binding = lookup(environment, name).value_or("");
    if (!binding.empty() && binding.find("per_task") == binding.npos) return true;
  }
  return false;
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

}  // namespace rankfit::slurm
