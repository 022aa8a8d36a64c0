#include <cstdlib>
#include <new>
#include <string_view>

#include "cli/command.hpp"
#include "cli/output/terminal.hpp"
#include "cli/parser/parser.hpp"
#ifdef RANKFIT_HWLOC_HELPER
#include "backends/topology_source/hwloc/helper/helper.hpp"
#endif

namespace {

/// Throwing would not do: some libraries allocate in destructors, where an exception aborts.
template <int status>
[[noreturn]] void exit_out_of_memory() {
  rankfit::cli::diagnose("rankfit: out of memory\n");
  std::_Exit(status);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace rankfit::cli;
#ifdef RANKFIT_HWLOC_HELPER
  if (argc == 1 && argv[0] == rankfit::hwloc::helper_name) return rankfit::hwloc::run_helper();
#endif
  // `run` starts every rank of a job, so it does not wait for the other commands' options.
  if (argc > 1 && std::string_view(argv[1]) == "run") {
    std::set_new_handler(exit_out_of_memory<wrapper_failed>);
    return run_command_line({run_command()}, argc, argv);
  }
  std::set_new_handler(exit_out_of_memory<work_failed>);
  return run_command_line(
      {plan_command(), run_command(), show_command(), compare_command(), order_command(),
       record_command(), simulate_command(), topo_command(), prolog_command()},
      argc, argv);
}
