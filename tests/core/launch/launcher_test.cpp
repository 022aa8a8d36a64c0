#include "core/launch/launcher.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "core/launch/launch_names.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

Environment variables(std::string_view assignments) {
  Environment environment;
  for (const std::string_view assignment : split(assignments, ' ')) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) continue;
    environment[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
  }
  return environment;
}

Ancestor ancestor(int pid, std::string program, std::string_view assignments = "") {
  return {pid, "700", std::move(program), variables(assignments)};
}

Launcher detect(std::string_view assignments, const std::vector<Ancestor>& ancestry = {}) {
  return detect_launcher(variables(assignments), [&] { return ancestry; });
}

/// "Slurm 1/2 5/8": the local rank and size, then the job's.
std::string position(const Launcher& launcher) {
  const auto known = [](std::optional<int> number) {
    return number ? std::to_string(*number) : "?";
  };
  return fmt::format("{} {}/{} {}/{}", to_string(launcher.kind), known(launcher.local_rank),
                     known(launcher.local_size), known(launcher.world_rank),
                     known(launcher.world_size));
}

const std::string open_mpi =
    "OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2 OMPI_COMM_WORLD_RANK=5 "
    "OMPI_COMM_WORLD_SIZE=8 PMIX_RANK=5 PMIX_NAMESPACE=77 ";
const std::string hydra = "MPI_LOCALRANKID=2 MPI_LOCALNRANKS=3 PMI_RANK=2 PMI_SIZE=3 ";
const std::string batch = "SLURM_JOB_ID=9 SLURM_LOCALID=0 SLURM_PROCID=0 SLURM_NODEID=0 ";
const std::string step =
    "SLURM_JOB_ID=9 SLURM_STEP_ID=0 SLURM_LOCALID=0 SLURM_PROCID=6 SLURM_NODEID=3 "
    "SLURM_STEP_NUM_TASKS=11 SLURM_STEP_TASKS_PER_NODE=2(x3),1,4 ";
const std::string torchrun =
    "LOCAL_RANK=3 LOCAL_WORLD_SIZE=4 RANK=7 WORLD_SIZE=8 TORCHELASTIC_RUN_ID=none "
    "TORCHELASTIC_RESTART_COUNT=0 MASTER_ADDR=node0 MASTER_PORT=29500 ";
const std::string flux = "FLUX_TASK_LOCAL_ID=0 FLUX_TASK_RANK=2 FLUX_JOB_SIZE=4 FLUX_JOB_ID=f2 ";

}  // namespace

BOOST_AUTO_TEST_SUITE(launchers)

BOOST_AUTO_TEST_CASE(a_kubeflow_pod_has_one_rank_unless_something_in_it_sets_the_rank) {
  const std::string pod = "KUBERNETES_SERVICE_HOST=api RANK=3 WORLD_SIZE=4";
  BOOST_TEST(position(detect(pod, {ancestor(1, "sh", pod)})) == "an unknown launcher 0/1 3/4");
  BOOST_TEST(position(detect(pod, {ancestor(1, "sh", "KUBERNETES_SERVICE_HOST=api")})) ==
             "an unknown launcher ?/? 3/4");
  BOOST_TEST(position(detect("RANK=3 WORLD_SIZE=4")) == "an unknown launcher ?/? 3/4");
}

BOOST_AUTO_TEST_CASE(each_is_read_by_its_variables) {
  BOOST_TEST(position(detect(open_mpi)) == "Open MPI 1/2 5/8");
  BOOST_TEST(position(detect(hydra)) == "Hydra 2/3 2/3");
  BOOST_TEST(position(detect(step)) == "Slurm 0/1 6/11");
  BOOST_TEST(position(detect(torchrun)) == "torchrun 3/4 7/8");
  BOOST_TEST(position(detect("LOCAL_RANK=1 LOCAL_WORLD_SIZE=2")) == "torchrun 1/2 ?/?");
  BOOST_TEST(position(detect("MV2_COMM_WORLD_LOCAL_RANK=1 MV2_COMM_WORLD_LOCAL_SIZE=4 "
                             "MV2_COMM_WORLD_RANK=5 MV2_COMM_WORLD_SIZE=8")) == "MVAPICH 1/4 5/8");
  BOOST_TEST(position(detect("PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=4 PALS_RANKID=5 PMIX_RANK=5")) ==
             "PALS 1/4 5/?");
  BOOST_TEST(position(detect(open_mpi + "JSM_NAMESPACE_LOCAL_RANK=1 JSM_NAMESPACE_LOCAL_SIZE=2 "
                                        "JSM_NAMESPACE_RANK=5 JSM_NAMESPACE_SIZE=8")) ==
             "jsrun 1/2 5/8");
}

BOOST_AUTO_TEST_CASE(so_are_the_launchers_of_frameworks_and_mvapich_3) {
  const std::string horovod =
      "HOROVOD_LOCAL_RANK=1 HOROVOD_LOCAL_SIZE=2 HOROVOD_RANK=3 HOROVOD_SIZE=4 ";
  BOOST_TEST(position(detect(horovod)) == "Horovod 1/2 3/4");
  BOOST_TEST(
      position(detect(step + horovod, {ancestor(7, "dash", step), ancestor(6, "python3", step),
                                       ancestor(5, "slurmstepd")})) == "Horovod 1/2 3/4");
  BOOST_TEST(position(detect("LOCAL_RANK=1 LOCAL_SIZE=2 RANK=3 WORLD_SIZE=4")) ==
             "DeepSpeed 1/2 3/4");
  BOOST_TEST(position(detect("LOCAL_SIZE=large")) == "no launcher 0/1 0/1");
  BOOST_TEST(position(detect("MVP_COMM_WORLD_LOCAL_RANK=1 MVP_COMM_WORLD_LOCAL_SIZE=4 "
                             "MVP_COMM_WORLD_RANK=5 MVP_COMM_WORLD_SIZE=8")) == "MVAPICH 1/4 5/8");
}

BOOST_AUTO_TEST_CASE(a_virtual_local_rank_gives_way_to_the_real_one) {
  const std::string second_node = torchrun + "LOCAL_RANK=0 GROUP_RANK=1 GROUP_WORLD_SIZE=2 ";
  BOOST_TEST(*detect(second_node).local_rank == 3);
  BOOST_TEST(*detect(second_node + "RANK=4").local_rank == 0);
  // On nodes of 4 and 3 workers, rank 4 really is the second node's first.
  BOOST_TEST(*detect(second_node + "RANK=4 LOCAL_WORLD_SIZE=3 WORLD_SIZE=7").local_rank == 0);
}

BOOST_AUTO_TEST_CASE(slurm_on_a_cray_is_not_taken_for_pals) {
  const std::string cray = "PALS_LOCAL_RANKID=0 PALS_RANKID=6 PMI_LOCAL_RANK=0 PMI_LOCAL_SIZE=1 ";
  BOOST_TEST(position(detect(step + cray)) == "Slurm 0/1 6/11");
  BOOST_TEST(position(detect(batch + cray)) == "PALS 0/1 6/?");
}

BOOST_AUTO_TEST_CASE(slurm_gives_the_local_size_in_a_folded_list) {
  BOOST_TEST(*detect(step + "SLURM_NODEID=2").local_size == 2);
  BOOST_TEST(*detect(step + "SLURM_NODEID=4").local_size == 4);
  BOOST_TEST(!detect(step + "SLURM_NODEID=5").local_size);
  for (const char* broken : {"2(x", "2(x)", "2(x0),1", "(x4)", "-1(x9)", "2(x99999999999)", ""}) {
    BOOST_TEST(!detect(step + "SLURM_STEP_TASKS_PER_NODE=" + broken).local_size, broken);
  }
  BOOST_TEST(*detect("SLURM_STEP_ID=1 SLURM_LOCALID=0 SLURM_GTIDS=4,5,6").local_size == 3);
}

BOOST_AUTO_TEST_CASE(flux_gives_the_local_size_only_where_the_totals_settle_it) {
  BOOST_TEST(position(detect(flux + "FLUX_JOB_NNODES=1")) == "Flux 0/4 2/4");
  BOOST_TEST(position(detect(flux + "FLUX_JOB_NNODES=4")) == "Flux 0/1 2/4");
  BOOST_TEST(position(detect(flux + "FLUX_JOB_NNODES=2")) == "Flux 0/? 2/4");
}

BOOST_AUTO_TEST_CASE(a_shell_or_a_batch_script_is_one_rank) {
  for (const std::string& alone :
       {std::string(), std::string("RANK=captain"), batch, step + "SLURM_STEP_ID=4294967290"}) {
    BOOST_TEST(position(detect(alone)) == "no launcher 0/1 0/1");
  }
}

BOOST_AUTO_TEST_CASE(a_job_that_cannot_be_read_is_never_taken_for_rank_0) {
  for (const char* sign : {"PMI_RANK=0 PMI_SIZE=4", "PMIX_RANK=0", "ALPS_APP_PE=3", "PMI_ID=1",
                           "RANK=0 WORLD_SIZE=2"}) {
    BOOST_TEST(mentions(position(detect(batch + sign)), "an unknown launcher ?/?"));
  }
  BOOST_TEST(position(detect("PMI_RANK=0 PMI_SIZE=1")) == "an unknown launcher 0/1 0/1");
  const Launcher garbled = detect(open_mpi + "OMPI_COMM_WORLD_LOCAL_RANK=1x");
  BOOST_TEST(!garbled.local_rank);
  BOOST_TEST(mentions(garbled.why_no_local_rank, "OMPI_COMM_WORLD_LOCAL_RANK is '1x'"));
  BOOST_TEST(mentions(detect("MPI_LOCALRANKID=0").why_no_local_size, "MPI_LOCALNRANKS is not"));
  BOOST_TEST(!detect(hydra + "MPI_LOCALNRANKS=0").local_size);
}

BOOST_AUTO_TEST_CASE(the_innermost_wins_in_either_order) {
  const auto kind = [](const std::string& all, const std::vector<Ancestor>& ancestry) {
    return to_string(detect(all, ancestry).kind);
  };
  BOOST_TEST(kind(batch + open_mpi, {ancestor(5, "orterun", batch)}) == "Open MPI");
  BOOST_TEST(kind(step + open_mpi, {ancestor(5, "orted", step)}) == "Open MPI");
  BOOST_TEST(kind(open_mpi + hydra, {ancestor(5, "hydra_pmi_proxy", open_mpi)}) == "Hydra");
  BOOST_TEST(kind(open_mpi + hydra, {ancestor(5, "orterun", hydra)}) == "Open MPI");
  BOOST_TEST(kind(step + torchrun, {ancestor(5, "python3", step)}) == "torchrun");
  BOOST_TEST(kind(torchrun + hydra, {ancestor(5, "hydra_pmi_proxy", torchrun)}) == "Hydra");
  // srun carries its caller's variables to a slurmstepd that is root's, and so unreadable.
  BOOST_TEST(kind(open_mpi + step, {{5, "700", "slurmstepd", std::nullopt}}) == "Slurm");
  BOOST_TEST(kind(step + "RANK=1 WORLD_SIZE=4", {ancestor(5, "python3", step)}) ==
             "an unknown launcher");
}

BOOST_AUTO_TEST_CASE(a_script_that_copies_the_variables_is_no_launcher) {
  const std::string copied = step + "LOCAL_RANK=0 LOCAL_WORLD_SIZE=1 MPI_LOCALRANKID=0";
  const Ancestor slurmstepd = ancestor(5, "slurmstepd");
  BOOST_TEST(to_string(detect(copied, {ancestor(6, "bash", step), slurmstepd}).kind) == "Slurm");
  BOOST_TEST(to_string(detect(copied, {slurmstepd}).kind) == "Slurm");
}

BOOST_AUTO_TEST_CASE(a_job_is_known_by_its_ids) {
  BOOST_TEST(detect(step).job == detect(step + "SLURM_LOCALID=1 SLURM_PROCID=7").job);
  for (const char* other : {"SLURM_JOB_ID=10", "SLURM_STEP_ID=1", "SLURM_RESTART_COUNT=1"}) {
    BOOST_TEST(detect(step).job != detect(step + other).job);
  }
  for (const char* other : {"MASTER_PORT=29501", "TORCHELASTIC_RESTART_COUNT=1"}) {
    BOOST_TEST(detect(torchrun).job != detect(torchrun + other).job);
  }
  BOOST_TEST(detect(hydra + "I_MPI_HYDRA_UUID=a").job != detect(hydra + "I_MPI_HYDRA_UUID=b").job);
  BOOST_TEST(detect(flux + "FLUX_URI=local:///a").job != detect(flux + "FLUX_URI=local:///b").job);
}

BOOST_AUTO_TEST_CASE(or_else_by_the_launchers_process_behind_any_wrappers) {
  const Ancestor proxy = ancestor(5, "hydra_pmi_proxy");
  const std::string job = detect(hydra, {proxy}).job;
  BOOST_TEST(job == "pid=5;started=700;");
  BOOST_TEST(detect(hydra, {ancestor(7, "time", hydra), ancestor(6, "bash", hydra), proxy}).job ==
             job);
  BOOST_TEST(detect(hydra, {{6, "900", "starter-suid", std::nullopt}, proxy}).job == job);
  // One Hydra inside another, where the outer rank happens to have the same numbers.
  BOOST_TEST(detect(hydra, {ancestor(8, "hydra_pmi_proxy", hydra), proxy}).job != job);
  BOOST_TEST(detect(hydra, {ancestor(1, "bash", hydra)}).job.empty());
}

BOOST_AUTO_TEST_CASE(launches_whose_numbers_would_run_together_have_different_keys) {
  const auto key = [](const std::string& more) {
    return launch_key(detect(torchrun), variables(torchrun + more));
  };
  BOOST_TEST(key("LSB_JOBID=12 MASTER_PORT=9500") != key("LSB_JOBID=1 MASTER_PORT=29500"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
