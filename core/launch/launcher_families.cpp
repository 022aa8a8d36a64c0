#include "core/launch/launcher_families.hpp"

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

std::optional<int> slurm_local_size(const Environment& environment) {
  const auto list = lookup(environment, "SLURM_STEP_TASKS_PER_NODE");
  const auto node = rank_number(environment, "SLURM_NODEID");
  if (list && node) return tasks_on_node(*list, *node);
  const std::string_view tasks = trim(lookup(environment, "SLURM_GTIDS").value_or(""));
  if (tasks.empty()) return std::nullopt;
  return static_cast<int>(split(tasks, ',').size());
}

/// Flux gives totals only, which settle the matter on one node or with one task on each.
std::optional<int> flux_local_size(const Environment& environment) {
  const auto nodes = rank_number(environment, "FLUX_JOB_NNODES");
  const auto tasks = rank_number(environment, "FLUX_JOB_SIZE");
  if (nodes == 1) return tasks;
  if (nodes && nodes == tasks) return 1;
  return std::nullopt;
}

/// A batch script and salloc's shell have SLURM_LOCALID too, but are not tasks of a step.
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

constexpr std::array families{
    LauncherFamily{.kind = LauncherKind::torchrun,
                   .marker = "TORCHELASTIC_RUN_ID",
                   .local_rank = "LOCAL_RANK",
                   .local_size = "LOCAL_WORLD_SIZE",
                   .world_rank = "RANK",
                   .world_size = "WORLD_SIZE",
                   // The run id is "none" unless the user gives one.
                   .job_ids = {"MASTER_PORT", "MASTER_ADDR", "TORCHELASTIC_RUN_ID",
                               "TORCHELASTIC_RESTART_COUNT", "GROUP_RANK"}},
    // Before Open MPI, whose variables it sets too.
    LauncherFamily{.kind = LauncherKind::jsrun,
                   .marker = "JSM_NAMESPACE_LOCAL_RANK",
                   .local_rank = "JSM_NAMESPACE_LOCAL_RANK",
                   .local_size = "JSM_NAMESPACE_LOCAL_SIZE",
                   .world_rank = "JSM_NAMESPACE_RANK",
                   .world_size = "JSM_NAMESPACE_SIZE",
                   .job_ids = {"PMIX_NAMESPACE", "LSB_JOBID"},
                   .starters = {"jsmd"}},
    LauncherFamily{.kind = LauncherKind::open_mpi,
                   .marker = "OMPI_COMM_WORLD_LOCAL_RANK",
                   .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
                   .local_size = "OMPI_COMM_WORLD_LOCAL_SIZE",
                   .world_rank = "OMPI_COMM_WORLD_RANK",
                   .world_size = "OMPI_COMM_WORLD_SIZE",
                   // Version 4's namespace is a 16-bit hash, which two jobs may share.
                   .job_ids = {"PMIX_NAMESPACE", "OMPI_MCA_orte_hnp_uri"},
                   .starters = {"orterun", "orted", "prte", "prted"}},
    LauncherFamily{.kind = LauncherKind::mvapich,
                   .marker = "MV2_COMM_WORLD_LOCAL_RANK",
                   .local_rank = "MV2_COMM_WORLD_LOCAL_RANK",
                   .local_size = "MV2_COMM_WORLD_LOCAL_SIZE",
                   .world_rank = "MV2_COMM_WORLD_RANK",
                   .world_size = "MV2_COMM_WORLD_SIZE",
                   .starters = {"mpispawn", "hydra_pmi_proxy"}},
    LauncherFamily{.kind = LauncherKind::hydra,
                   .marker = "MPI_LOCALRANKID",
                   .local_rank = "MPI_LOCALRANKID",
                   .local_size = "MPI_LOCALNRANKS",
                   .world_rank = "PMI_RANK",
                   .world_size = "PMI_SIZE",
                   .starters = {"hydra_pmi_proxy", "pmi_proxy"}},
    LauncherFamily{.kind = LauncherKind::pals,
                   .marker = "PALS_LOCAL_RANKID",
                   .local_rank = "PALS_LOCAL_RANKID",
                   .local_size = "PALS_LOCAL_SIZE",
                   .world_rank = "PALS_RANKID",
                   .world_size = "PMI_SIZE",
                   .job_ids = {"PALS_APID"},
                   .starters = {"palsd"}},
    LauncherFamily{.kind = LauncherKind::flux,
                   .marker = "FLUX_TASK_LOCAL_ID",
                   .local_rank = "FLUX_TASK_LOCAL_ID",
                   .world_rank = "FLUX_TASK_RANK",
                   .world_size = "FLUX_JOB_SIZE",
                   // A job id is unique only in its instance, and instances nest.
                   .job_ids = {"FLUX_JOB_ID", "FLUX_URI"},
                   .starters = {"flux-shell"},
                   .derive_local_size = flux_local_size},
    LauncherFamily{.kind = LauncherKind::slurm,
                   .marker = "SLURM_LOCALID",
                   .local_rank = "SLURM_LOCALID",
                   .world_rank = "SLURM_PROCID",
                   .world_size = "SLURM_STEP_NUM_TASKS",
                   .job_ids = {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT",
                               "SLURM_CLUSTER_NAME", "SLURMD_NODENAME"},
                   .starters = {"slurmstepd"},
                   .derive_local_size = slurm_local_size},
    // Other tools speak torchrun's variables, and job scripts copy a launcher's into them.
    LauncherFamily{.kind = LauncherKind::torchrun,
                   .marker = "LOCAL_RANK",
                   .local_rank = "LOCAL_RANK",
                   .local_size = "LOCAL_WORLD_SIZE",
                   .world_rank = "RANK",
                   .world_size = "WORLD_SIZE"},
    LauncherFamily{.marker = "PMI_LOCAL_RANK",
                   .local_rank = "PMI_LOCAL_RANK",
                   .local_size = "PMI_LOCAL_SIZE",
                   .world_rank = "PMI_RANK",
                   .world_size = "PMI_SIZE"},
    // Signs of a job that do not say where in the node a rank stands.
    LauncherFamily{.marker = "PMI_RANK", .world_rank = "PMI_RANK", .world_size = "PMI_SIZE"},
    LauncherFamily{.marker = "PMIX_RANK", .world_rank = "PMIX_RANK"},
    LauncherFamily{.marker = "PMI_ID", .world_rank = "PMI_ID"},
    LauncherFamily{.marker = "OMPI_COMM_WORLD_RANK",
                   .world_rank = "OMPI_COMM_WORLD_RANK",
                   .world_size = "OMPI_COMM_WORLD_SIZE"},
    LauncherFamily{.marker = "ALPS_APP_PE", .world_rank = "ALPS_APP_PE"},
    LauncherFamily{.marker = "PALS_RANKID", .world_rank = "PALS_RANKID"},
    LauncherFamily{.marker = "RANK", .world_rank = "RANK", .world_size = "WORLD_SIZE"},
};

}  // namespace

std::span<const LauncherFamily> launcher_families() { return families; }

bool marks_a_rank(const LauncherFamily& family, const Environment& environment) {
  if (!environment.contains(family.marker)) return false;
  if (family.marker == "RANK") return environment.contains("WORLD_SIZE");  // too common a word
  return family.kind != LauncherKind::slurm || is_slurm_task(environment);
}

std::optional<int> rank_number(const Environment& environment, std::string_view name) {
  const auto number = parse_integer(trim(lookup(environment, name).value_or("")));
  if (!number || *number < 0 || *number > limits::ranks) return std::nullopt;
  return number;
}

}  // namespace rankfit
