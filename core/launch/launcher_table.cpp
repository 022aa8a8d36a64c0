#include "core/launch/launcher_table.hpp"

#include <algorithm>

#include "core/launch/launcher_lines.hpp"
#include "core/launch/launcher_variables.hpp"
#include "core/launch/slurm.hpp"

namespace rankfit {
namespace {

// These markers are common words, so a second variable has to confirm each.
bool has_local_rank(const Environment& environment) { return environment.contains("LOCAL_RANK"); }
bool has_world_size(const Environment& environment) { return environment.contains("WORLD_SIZE"); }

auto all_launchers() {
  return std::array{
      LauncherEntry{.kind = LauncherKind::none, .name = "no launcher", .starts_mpi = false},
      LauncherEntry{.kind = LauncherKind::torchrun,
                    .name = "torchrun",
                    .marker = "TORCHELASTIC_RUN_ID",
                    .local_rank = "LOCAL_RANK",
                    .local_size = "LOCAL_WORLD_SIZE",
                    .world_rank = "RANK",
                    .world_size = "WORLD_SIZE",
                    .derive_local_rank = torchrun_local_rank,
                    // The run id is "none" unless the user gives one.
                    .job_ids = {"MASTER_PORT", "MASTER_ADDR", "TORCHELASTIC_RUN_ID",
                                "TORCHELASTIC_RESTART_COUNT", "GROUP_RANK"},
                    .starts_mpi = false,
                    .line = torchrun_line},
      LauncherEntry{.kind = LauncherKind::horovod,
                    .name = "Horovod",
                    .marker = "HOROVOD_LOCAL_RANK",
                    .local_rank = "HOROVOD_LOCAL_RANK",
                    .local_size = "HOROVOD_LOCAL_SIZE",
                    .world_rank = "HOROVOD_RANK",
                    .world_size = "HOROVOD_SIZE",
                    .job_ids = {"HOROVOD_GLOO_RENDEZVOUS_PORT", "HOROVOD_GLOO_RENDEZVOUS_ADDR",
                                "HOROVOD_HOSTNAME"},
                    .sets_variables_in_shell = true,
                    .starts_mpi = false,
                    .gpu_is_local_rank = true,
                    .line = horovod_line},
      // jsrun comes before Open MPI, whose variables it sets too.
      LauncherEntry{.kind = LauncherKind::jsrun,
                    .name = "jsrun",
                    .marker = "JSM_NAMESPACE_LOCAL_RANK",
                    .local_rank = "JSM_NAMESPACE_LOCAL_RANK",
                    .local_size = "JSM_NAMESPACE_LOCAL_SIZE",
                    .world_rank = "JSM_NAMESPACE_RANK",
                    .world_size = "JSM_NAMESPACE_SIZE",
                    .job_ids = {"PMIX_NAMESPACE", "LSB_JOBID"},
                    .starters = {"jsmd"},
                    .widening_flag = "--cpu_per_rs ALL_CPUS --bind rs",
                    .line = jsrun_line},
      LauncherEntry{.kind = LauncherKind::open_mpi,
                    .name = "Open MPI",
                    .marker = "OMPI_COMM_WORLD_LOCAL_RANK",
                    .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
                    .local_size = "OMPI_COMM_WORLD_LOCAL_SIZE",
                    .world_rank = "OMPI_COMM_WORLD_RANK",
                    .world_size = "OMPI_COMM_WORLD_SIZE",
                    // Version 4's namespace is a 16-bit hash, which two jobs may share.
                    .job_ids = {"PMIX_NAMESPACE", "OMPI_MCA_orte_hnp_uri"},
                    .starters = {"orterun", "orted", "prte", "prted"},
                    .widening_flag = "--bind-to none",
                    .user_chose_binding = user_chose_open_mpi_binding,
                    .line = open_mpi_line},
      LauncherEntry{.kind = LauncherKind::mvapich,
                    .name = "MVAPICH",
                    .marker = "MV2_COMM_WORLD_LOCAL_RANK",
                    .local_rank = "MV2_COMM_WORLD_LOCAL_RANK",
                    .local_size = "MV2_COMM_WORLD_LOCAL_SIZE",
                    .world_rank = "MV2_COMM_WORLD_RANK",
                    .world_size = "MV2_COMM_WORLD_SIZE",
                    .starters = {"mpispawn", "hydra_pmi_proxy"},
                    .line = hydra_line},
      LauncherEntry{.kind = LauncherKind::mvapich,
                    .marker = "MVP_COMM_WORLD_LOCAL_RANK",
                    .local_rank = "MVP_COMM_WORLD_LOCAL_RANK",
                    .local_size = "MVP_COMM_WORLD_LOCAL_SIZE",
                    .world_rank = "MVP_COMM_WORLD_RANK",
                    .world_size = "MVP_COMM_WORLD_SIZE",
                    .starters = {"mpispawn", "hydra_pmi_proxy"}},
      LauncherEntry{.kind = LauncherKind::hydra,
                    .name = "Hydra",
                    .marker = "MPI_LOCALRANKID",
                    .local_rank = "MPI_LOCALRANKID",
                    .local_size = "MPI_LOCALNRANKS",
                    .world_rank = "PMI_RANK",
                    .world_size = "PMI_SIZE",
                    // Only Intel's Hydra gives an id.
                    .job_ids = {"I_MPI_HYDRA_UUID"},
                    .starters = {"hydra_pmi_proxy", "pmi_proxy"},
                    .line = hydra_line},
      LauncherEntry{.kind = LauncherKind::pals,
                    .name = "PALS",
                    .marker = "PALS_LOCAL_RANKID",
                    .is_rank = is_pals_rank,
                    .local_rank = "PALS_LOCAL_RANKID",
                    .local_size = "PALS_LOCAL_SIZE",
                    .world_rank = "PALS_RANKID",
                    .world_size = "PMI_SIZE",
                    .derive_local_size = pals_local_size,
                    .job_ids = {"PALS_APID"},
                    .starters = {"palsd"},
                    .widening_flag = "--cpu-bind none",
                    .line = pals_line},
      LauncherEntry{.kind = LauncherKind::flux,
                    .name = "Flux",
                    .marker = "FLUX_TASK_LOCAL_ID",
                    .local_rank = "FLUX_TASK_LOCAL_ID",
                    .world_rank = "FLUX_TASK_RANK",
                    .world_size = "FLUX_JOB_SIZE",
                    .derive_local_size = flux_local_size,
                    // A job id is unique only in its instance, and instances nest.
                    .job_ids = {"FLUX_JOB_ID", "FLUX_URI"},
                    .starters = {"flux-shell"},
                    .widening_flag = "--cores-per-task={}",
                    .counts_cores = true,
                    .line = flux_line,
                    .run_options = flux_run_options},
      slurm::launcher(),
      LauncherEntry{.kind = LauncherKind::deepspeed,
                    .name = "DeepSpeed",
                    .marker = "LOCAL_SIZE",
                    .is_rank = has_local_rank,
                    .local_rank = "LOCAL_RANK",
                    .local_size = "LOCAL_SIZE",
                    .world_rank = "RANK",
                    .world_size = "WORLD_SIZE",
                    .starts_mpi = false,
                    .line = deepspeed_line},
      // Other tools set torchrun's variables, and job scripts copy a launcher's into them.
      LauncherEntry{.kind = LauncherKind::torchrun,
                    .marker = "LOCAL_RANK",
                    .local_rank = "LOCAL_RANK",
                    .local_size = "LOCAL_WORLD_SIZE",
                    .world_rank = "RANK",
                    .world_size = "WORLD_SIZE",
                    .hint = "Lightning's own launcher starts its processes one after another, so "
                            "there each calls rankfit.near(local_rank, cpus=\"all\")"},
      LauncherEntry{.name = "an unknown launcher",
                    .marker = "PMI_LOCAL_RANK",
                    .local_rank = "PMI_LOCAL_RANK",
                    .local_size = "PMI_LOCAL_SIZE",
                    .world_rank = "PMI_RANK",
                    .world_size = "PMI_SIZE"},
      // These show that the process is part of a job, but give no local rank.
      LauncherEntry{.marker = "PMI_RANK", .world_rank = "PMI_RANK", .world_size = "PMI_SIZE"},
      LauncherEntry{.marker = "PMIX_RANK", .world_rank = "PMIX_RANK"},
      LauncherEntry{.marker = "PMI_ID", .world_rank = "PMI_ID"},
      LauncherEntry{.marker = "OMPI_COMM_WORLD_RANK",
                    .world_rank = "OMPI_COMM_WORLD_RANK",
                    .world_size = "OMPI_COMM_WORLD_SIZE"},
      LauncherEntry{.marker = "ALPS_APP_PE", .world_rank = "ALPS_APP_PE"},
      LauncherEntry{.marker = "PALS_RANKID", .world_rank = "PALS_RANKID"},
      LauncherEntry{.marker = "RANK",
                    .is_rank = has_world_size,
                    .world_rank = "RANK",
                    .world_size = "WORLD_SIZE",
                    .hint = "for a rank with a pod or container to itself, those are 0 and 1"},
  };
}

}  // namespace

std::span<const LauncherEntry> launcher_table() {
  static const auto table = all_launchers();
  return table;
}

const LauncherEntry& launcher_entry(LauncherKind kind) {
  return *std::ranges::find(launcher_table(), kind, &LauncherEntry::kind);
}

bool marks_a_rank(const LauncherEntry& entry, const Environment& environment) {
  return !entry.marker.empty() && environment.contains(entry.marker) &&
         (entry.is_rank == nullptr || entry.is_rank(environment));
}

}  // namespace rankfit
