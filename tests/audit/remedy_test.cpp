#include "core/audit/remedy.hpp"

#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

struct BadJob {
  [[nodiscard]] std::string line(LaunchSyntax syntax) const {
    Relaunch launched = job;
    launched.syntax = syntax;
    std::string text;
    for (const std::string& piece : remedy(launched, found))
      text += (text.empty() ? "" : " ") + piece;
    return text;
  }

  Relaunch job{.nodes = {{"a", 4, 8, 16, 4}, {"b", 3, 8, 16, 4}}, .program = {"./app"}};
  std::vector<Finding> found{{"gpu-remote", Severity::warning}};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(remedies, BadJob)

BOOST_AUTO_TEST_CASE(each_launcher_has_its_own_line) {
  job.slurm_cpus = 16;
  job.slurm_gpus = true;
  const std::string run = "rankfit run --cpus all -- ./app";
  BOOST_TEST(line(LaunchSyntax::none) == run);
  BOOST_TEST(line(LaunchSyntax::open_mpi) == "mpirun -n 7 -H a:4,b:3 --bind-to none " + run);
  BOOST_TEST(line(LaunchSyntax::hydra) == "mpiexec -n 7 -hosts a:4,b:3 " + run);
  BOOST_TEST(line(LaunchSyntax::slurm) ==
             "srun -N 2 -n 7 --ntasks-per-node=4 -c 4 --cpu-bind=none --gpus-per-node=4 "
             "--gpu-bind=none --kill-on-bad-exit " +
                 run);
  BOOST_TEST(line(LaunchSyntax::pals) == "mpiexec -n 7 --ppn 4 --cpu-bind none " + run);
  BOOST_TEST(line(LaunchSyntax::flux) == "flux run -N 2 -n 7 --exclusive " + run);
  BOOST_TEST(line(LaunchSyntax::jsrun) ==
             "jsrun -n 2 -r 1 -a 4 -c ALL_CPUS -g ALL_GPUS -b none " + run);
  BOOST_TEST(line(LaunchSyntax::torchrun) == "torchrun --no-python --nproc-per-node 4 " + run);
}

BOOST_AUTO_TEST_CASE(notes_need_no_remedy) {
  found.front().severity = Severity::note;
  BOOST_TEST(line(LaunchSyntax::open_mpi).empty());
}

BOOST_AUTO_TEST_CASE(each_warning_adds_what_mends_it) {
  for (const char* code : {"threads-stacked", "memory-remote", "nic-remote"}) {
    found.push_back({code, Severity::warning});
  }
  job.nodes = {{"a", 20, 8, 16, 4}};
  BOOST_TEST(line(LaunchSyntax::open_mpi) ==
             "mpirun -n 20 --oversubscribe --bind-to none env OMP_PLACES=threads "
             "OMP_PROC_BIND=spread rankfit run --cpus all --oversubscribe --mem local "
             "--set ucx,ofi -- ./app");
}

BOOST_AUTO_TEST_CASE(no_name_becomes_shell_code) {
  job.nodes.front().host = "$(reboot)";
  job.rankfit = "/my tools/rankfit";
  BOOST_TEST(line(LaunchSyntax::open_mpi) ==
             "mpirun -n 7 --map-by ppr:4:node --bind-to none '/my tools/rankfit' run --cpus all "
             "-- ./app");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
