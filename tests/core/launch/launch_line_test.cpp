#include "core/launch/launch_line.hpp"

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

struct BadJob {
  [[nodiscard]] std::string line(LauncherKind launcher) const {
    Relaunch launched = job;
    launched.launcher = launcher;
    std::string text;
    for (const std::string& piece : launch_line(launched))
      text += (text.empty() ? "" : " ") + piece;
    return text;
  }

  Relaunch job{.nodes = {{"a", 4, 8, 16, 4}, {"b", 3, 8, 16, 4}},
               .run_options = {"--cpus all"},
               .program = {"./app"}};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(launch_lines, BadJob)

BOOST_AUTO_TEST_CASE(each_launcher_has_its_own_line) {
  job.slurm_cpus = 16;
  job.slurm_gpus = true;
  const std::string run = "rankfit run --cpus all -- ./app";
  BOOST_TEST(line(LauncherKind::none) == run);
  BOOST_TEST(line(LauncherKind::open_mpi) == "mpirun -n 7 -H a:4,b:3 --bind-to none " + run);
  BOOST_TEST(line(LauncherKind::hydra) == "mpiexec -n 7 -hosts a:4,b:3 " + run);
  BOOST_TEST(line(LauncherKind::slurm) ==
             "srun -N 2 -n 7 --ntasks-per-node=4 -c 4 --cpu-bind=none --gpus-per-node=4 "
             "--gpu-bind=none --kill-on-bad-exit " +
                 run);
  BOOST_TEST(line(LauncherKind::pals) == "mpiexec -n 7 --ppn 4 --cpu-bind none " + run);
  BOOST_TEST(line(LauncherKind::flux) ==
             "flux run -N 2 -n 7 --exclusive rankfit run --local-size '{{node.ntasks}}' --cpus all "
             "-- ./app");
  BOOST_TEST(line(LauncherKind::horovod) == "horovodrun --gloo -np 7 " + run);
  BOOST_TEST(line(LauncherKind::deepspeed) ==
             "deepspeed --no_python --no_local_rank --num_gpus 4 " + run);
  BOOST_TEST(line(LauncherKind::jsrun) ==
             "jsrun -n 2 -r 1 -a 4 -c ALL_CPUS -g ALL_GPUS -b none " + run);
  BOOST_TEST(line(LauncherKind::torchrun) == "torchrun --no-python --nproc-per-node 4 " + run);
}

BOOST_AUTO_TEST_CASE(flux_is_told_the_local_size_only_where_its_totals_do_not_give_it) {
  job.nodes.back().ranks = 4;
  BOOST_TEST(mentions(line(LauncherKind::flux), "rankfit run --local-size 4 --cpus"));
  job.nodes.pop_back();
  BOOST_TEST(mentions(line(LauncherKind::flux), "rankfit run --cpus"));
}

BOOST_AUTO_TEST_CASE(slurm_binds_a_job_that_shares_its_node) {
  job.shares_node = true;
  BOOST_TEST(mentions(line(LauncherKind::slurm), " --cpu-bind=cores "));
}

BOOST_AUTO_TEST_CASE(variables_and_options_come_before_the_program) {
  job.variables = {"OMP_PLACES=threads", "OMP_PROC_BIND=spread"};
  job.run_options = {"--cpus all", "--oversubscribe", "--mem local", "--set ucx,ofi"};
  job.nodes = {{"a", 20, 8, 16, 4}};
  BOOST_TEST(line(LauncherKind::open_mpi) ==
             "mpirun -n 20 --oversubscribe --bind-to none env OMP_PLACES=threads "
             "OMP_PROC_BIND=spread rankfit run --cpus all --oversubscribe --mem local "
             "--set ucx,ofi -- ./app");
}

BOOST_AUTO_TEST_CASE(no_name_becomes_shell_code) {
  job.nodes.front().host = "$(reboot)";
  job.rankfit = "/my tools/rankfit";
  BOOST_TEST(line(LauncherKind::open_mpi) ==
             "mpirun -n 7 --map-by ppr:4:node --bind-to none '/my tools/rankfit' run --cpus all "
             "-- ./app");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
