#include "cli/commands.hpp"
#include "cli/parser/parser.hpp"

int main(int argc, char** argv) {
  using namespace rankfit::cli;
  return run_command_line({plan_command(), run_command(), show_command(), order_command(),
                           simulate_command(), topo_command(), prolog_command()},
                          argc, argv);
}
