#include "core/launch/launcher_variables.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace rankfit {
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

}  // namespace

std::optional<int> rank_number(const Environment& environment, std::string_view name) {
  const auto number = parse_integer(trim(lookup(environment, name).value_or("")));
  if (!number || *number < 0 || *number > limits::ranks) return std::nullopt;
  return number;
}

std::optional<int> slurm_local_size(const Environment& environment) {
  const auto list = lookup(environment, "SLURM_STEP_TASKS_PER_NODE");
  const auto node = rank_number(environment, "SLURM_NODEID");
  if (list && node) return tasks_on_node(*list, *node);
  const std::string_view tasks = trim(lookup(environment, "SLURM_GTIDS").value_or(""));
  if (tasks.empty()) return std::nullopt;
  return static_cast<int>(split(tasks, ',').size());
}

// Flux gives totals only, which settle the matter on one node or with one task on each.
std::optional<int> flux_local_size(const Environment& environment) {
  const auto nodes = rank_number(environment, "FLUX_JOB_NNODES");
  const auto tasks = rank_number(environment, "FLUX_JOB_SIZE");
  if (nodes == 1) return tasks;
  if (nodes && nodes == tasks) return 1;
  return std::nullopt;
}

// A batch script and salloc's shell have SLURM_LOCALID too, but are not tasks of a step.
bool is_slurm_task(const Environment& environment) {
  constexpr unsigned first_special_step = 0xfffffff0;
  const auto step = lookup(environment, "SLURM_STEP_ID");
  if (!step) {
    return environment.contains("SLURM_STEP_TASKS_PER_NODE") ||
           rank_number(environment, "SLURM_LOCALID") != 0 ||
           rank_number(environment, "SLURM_PROCID").value_or(0) != 0;
  }
  return parse_integer<unsigned>(*step).value_or(first_special_step) < first_special_step;
}

// On a Cray, srun sets some of PALS's variables for the MPI library, but not its local size.
bool is_pals_rank(const Environment& environment) {
  return environment.contains("PALS_LOCAL_SIZE") || !environment.contains("SLURM_LOCALID") ||
         !is_slurm_task(environment);
}

std::optional<int> pals_local_size(const Environment& environment) {
  return rank_number(
      environment, environment.contains("PALS_LOCAL_SIZE") ? "PALS_LOCAL_SIZE" : "PMI_LOCAL_SIZE");
}

// With --virtual-local-rank every worker has LOCAL_RANK=0. A node's workers have consecutive ranks,
// so where all nodes have equally many, the node's number tells its first rank.
std::optional<int> torchrun_local_rank(const Environment& environment) {
  const auto stated = rank_number(environment, "LOCAL_RANK");
  const auto rank = rank_number(environment, "RANK");
  const int size = rank_number(environment, "LOCAL_WORLD_SIZE").value_or(0);
  const int world_size = rank_number(environment, "WORLD_SIZE").value_or(0);
  if (stated != 0 || !rank || size == 0 || world_size % size != 0) return stated;
  const int nodes = world_size / size;
  const bool fits = rank_number(environment, "GROUP_WORLD_SIZE").value_or(nodes) == nodes &&
                    rank_number(environment, "GROUP_RANK").value_or(0) == *rank / size;
  return fits ? *rank % size : stated;
}

// The variable alone is no proof, because the srun of Slurm 22.05 ignores what sbatch was told.
bool user_chose_slurm_binding(const Environment& environment, int cpus_each) {
  const auto asked = rank_number(environment, "SLURM_CPUS_PER_TASK");
  return asked && cpus_each >= *asked;
}

bool user_chose_open_mpi_binding(const Environment& environment, int /*cpus_each*/) {
  const std::array choices{"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                           "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_orte_rankfile",
                           "PRTE_MCA_hwloc_default_binding_policy"};
  const std::string mapping =
      to_lower(lookup(environment, "OMPI_MCA_rmaps_base_mapping_policy").value_or(""));
  return mapping.find("pe=") != std::string::npos ||
         std::ranges::any_of(choices, [&](const char* name) { return environment.contains(name); });
}

}  // namespace rankfit
