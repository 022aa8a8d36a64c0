#include "cli/commands.hpp"
#include "cli/parser/parser.hpp"

int main(int argc, char** argv) {
  using namespace rankfit::cli;
  std::vector<Command> commands;
  for (const auto make :
       {plan_command, run_command, show_command, simulate_command, topo_command}) {
    if (make != nullptr) commands.push_back(make());
  }
  return run_command_line(commands, argc, argv);
}
