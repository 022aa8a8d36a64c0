#include "core/launch/prolog.hpp"

#include <rankfit/error.hpp>

#include "formats/launchers/prolog_lines.hpp"
#include "tests/support/support.hpp"

namespace rankfit::tests {
namespace {

/// A step of four tasks with 16 CPUs, but for `changes`.
bool is_left_alone(Environment changes, PrologMode mode = PrologMode::safe) {
  changes.merge(Environment{{"SLURM_STEP_ID", "0"},
                            {"SLURM_LOCALID", "0"},
                            {"SLURM_STEP_NUM_TASKS", "4"},
                            {"SLURM_STEP_NUM_NODES", "1"},
                            {"SLURM_CPUS_ON_NODE", "16"},
                            {"SLURM_CPU_BIND_TYPE", "mask_cpu:"},
                            {"SLURM_CPU_BIND_LIST", "0xFFFF"}});
  return why_step_is_left_alone(changes, mode).has_value();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(prolog)

BOOST_AUTO_TEST_CASE(steps_that_slurm_bound_by_itself_are_placed) {
  BOOST_TEST(!is_left_alone({}));
  BOOST_TEST(!is_left_alone({{"SLURM_CPU_BIND_LIST", "0x000F,0x0F00,0x00F0,0xF000"}}));
  BOOST_TEST(!is_left_alone({{"SLURMD_TRES_BIND", "gpu:per_task:1"}}));
  BOOST_TEST(!is_left_alone({{"SLURMD_TRES_BIND", "gpu:closest"}}));
  BOOST_TEST(!is_left_alone(
      {{"SLURM_CPU_BIND_LIST", "0x0005,0x0500,0x0050,0x5000"}, {"SLURM_THREADS_PER_CORE", "1"}}));
  BOOST_TEST(!is_left_alone({{"SLURM_MEM_BIND_TYPE", "local"}}, PrologMode::full));
  BOOST_TEST(!is_left_alone({{"RANKFIT_OFF", "0"}}));
}

BOOST_AUTO_TEST_CASE(other_steps_are_left_alone) {
  for (const Environment::value_type& change : std::initializer_list<Environment::value_type>{
           {"SLURM_STEP_ID", "4294967290"},
           {"SLURM_STEP_ID", "-5"},
           {"SLURM_PTY_PORT", "1"},
           {"SLURM_STEP_NUM_NODES", "4"},
           {"SLURM_CPU_BIND_TYPE", "none"},
           {"SLURM_CPU_BIND_TYPE", "map_cpu:"},
           {"SLURM_CPU_BIND_LIST", "0xf,0xf0,0xf00,0xf000"},
           {"SLURM_CPU_BIND_LIST", "0x0003,0x0300,0x000C,0x0C00"},
           {"SLURM_CPU_BIND_LIST", "0xF000,0x0F00,0x00F0,0x000F"},
           {"SLURM_CPU_BIND_LIST", "0x0003,0x00FC,0x0F00,0xF000"},
           {"SLURM_CPU_BIND_LIST", "0x00FF,0xFF00,0x00FF,0xFF00"},
           {"SLURM_MEM_BIND_TYPE", "local"},
           {"RANKFIT_OFF", "1"}}) {
    BOOST_TEST(is_left_alone({change}), change.first << '=' << change.second);
  }
}

BOOST_AUTO_TEST_CASE(text_never_becomes_a_command_to_slurm) {
  BOOST_TEST(prolog_prints("a\nexport B=1\r\n") == "print a\nprint export B=1\\x0d\n");
  BOOST_TEST(prolog_exports({{{"A", "x y"}, {"B", std::nullopt}}}) == "export A=x y\nunset B\n");
  BOOST_CHECK_THROW(prolog_exports({{{"A", "1\nexport B=1"}}}), Error);
  BOOST_CHECK_THROW(prolog_exports({{{"A", std::string(5000, 'x')}}}), Error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rankfit::tests
