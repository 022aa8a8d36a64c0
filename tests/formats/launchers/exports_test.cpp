#include "formats/launchers/exports.hpp"

#include "tests/core/fixtures.hpp"

using namespace rankfit;
using namespace rankfit::tests;

BOOST_AUTO_TEST_SUITE(exports)

BOOST_AUTO_TEST_CASE(each_launcher_gets_its_own_numbering) {
  const std::vector<Host> hosts = two_hosts();
  const Plan job = plan(hosts);
  BOOST_TEST(as_rankfile(job, hosts, false) ==
             "rank 0=a slot=2-3\nrank 1=a slot=0-1\nrank 2=b slot=2-3\nrank 3=b slot=0-1\n");
  BOOST_TEST(mentions(as_rankfile(job, hosts, true), "rank 3=+n1 slot=0-1"));
  BOOST_TEST(mentions(as_srun_options(job, hosts),
                      "--distribution=block --cpu-bind=mask_cpu:0xcc,0x33 --gpus-per-node=2 "
                      "--gpu-bind=map_gpu:0,1\n"));
  BOOST_TEST(mentions(as_srun_options(plan(hosts, 2, {.gpus_per_rank = 2}), hosts),
                      "--gpu-bind=mask_gpu:0x3\n"));
  BOOST_TEST(mentions(as_srun_options(plan(hosts, 4, {.rank_by = "node"}), hosts),
                      "--distribution=cyclic"));
  BOOST_TEST(as_intel_mpi_options(job) == "-n 4 -ppn 2 -genv I_MPI_PIN_DOMAIN=[0xcc,0x33]\n");
  BOOST_TEST(as_hydra_options(job) == "-n 4 -ppn 2 -bind-to user:2+3+6+7,0+1+4+5\n");
}

BOOST_AUTO_TEST_CASE(what_a_form_cannot_express_is_refused) {
  const std::vector<Host> hosts = two_hosts();
  BOOST_TEST(fails_with(ErrorKind::input, "whole cores",
                        [&] { as_rankfile(plan(hosts, 4, {.no_smt = true}), hosts, false); }));
  BOOST_TEST(fails_with(ErrorKind::input, "nodes differ",
                        [&] { as_srun_options(plan(hosts, 3), hosts); }));
  BOOST_TEST(
      fails_with(ErrorKind::input, "nodes differ", [&] { as_hydra_options(plan(hosts, 3)); }));
  BOOST_TEST(fails_with(ErrorKind::input, "node by node",
                        [&] { as_hydra_options(plan(hosts, 4, {.rank_by = "node"})); }));
}

BOOST_AUTO_TEST_SUITE_END()
