#include "core/launch/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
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

// The list by node is sorted by host, while in a heterogeneous job the nodes count by component.
std::optional<int> local_size(const Environment& environment) {
  const std::string_view tasks = trim(lookup(environment, "SLURM_GTIDS").value_or(""));
  if (!tasks.empty()) return static_cast<int>(split(tasks, ',').size());
  const auto list = lookup(environment, "SLURM_STEP_TASKS_PER_NODE");
  const auto node = rank_number(environment, "SLURM_NODEID");
  return list && node ? tasks_on_node(*list, *node) : std::nullopt;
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
std::optional<int> gpus_per_task(const Environment& environment) {
  const auto count_in = [](std::string_view text) {
    return parse_integer(text.substr(text.find_last_of(":=") + 1));
  };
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

}  // namespace rankfit::slurm
