#include "core/launch/launcher_variables.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {

std::optional<int> rank_number(const Environment& environment, std::string_view name) {
  const auto number = parse_integer(trim(lookup(environment, name).value_or("")));
  if (!number || *number < 0 || *number > limits::ranks) return std::nullopt;
  return number;
}

// Flux gives totals only, which settle the matter on one node or with one task on each.
std::optional<int> flux_local_size(const Environment& environment) {
  const auto nodes = rank_number(environment, "FLUX_JOB_NNODES");
  const auto tasks = rank_number(environment, "FLUX_JOB_SIZE");
  if (nodes == 1) return tasks;
  if (nodes && nodes == tasks) return 1;
  return std::nullopt;
}

// On a Cray, srun sets some of PALS's variables for the MPI library, but not its local size.
bool is_pals_rank(const Environment& environment) {
  return environment.contains("PALS_LOCAL_SIZE") || !slurm::is_task(environment);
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
