#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/options/settings.hpp"

namespace rankfit::cli {

struct Command {
  std::string name;
  std::string summary;
  std::optional<Use> use;  ///< it takes the table's options for this, or none
  /// Returns the exit status. `words` are those after "--", if the command takes a program.
  std::function<int(const Settings& given, const std::vector<std::string>& words)> run;
  bool takes_program = false;  ///< it then fails with 125, as `env` does, whatever the cause
  std::string footer;          ///< examples, under its help
  /// Prints the message of a failure, if complain() is not to.
  std::function<void(const Settings& given, std::string_view message)> report_failure;
  /// If set, ":" divides the options into sections, as it does for mpirun, and this is called
  /// between them.
  std::function<void(Settings& given)> next_section;
  /// For the help. If it is set, `words` are the arguments that are no options.
  std::string operands;
};

Command compare_command();
Command order_command();
Command plan_command();
Command prolog_command();
Command record_command();
Command run_command();
Command show_command();
Command simulate_command();
Command topo_command();

}  // namespace rankfit::cli
