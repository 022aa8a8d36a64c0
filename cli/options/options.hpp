#pragma once

#include <functional>
#include <optional>
#include <rankfit/options.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit::cli {

/// One option of a command. Commands describe theirs as data, so that CLI11 is compiled once and
/// the shell completion cannot fall behind.
struct Option {
  std::string names;       ///< "-n,--ranks", or a word without dashes for a required argument
  std::string value_name;  ///< "LIST"; empty for a flag
  std::string help;
  /// Called with each value given ("" for a flag). An Error that it throws gains the option's name.
  std::function<void(const std::string& value)> take;
  std::vector<std::string> choices;  ///< if not empty, the only values allowed
  bool repeatable = false;
  std::function<void()> decline;  ///< if set, called for a flag that is given as --flag=false
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  /// Returns the exit status. `words` are those after "--", if the command takes a program.
  std::function<int(const std::vector<std::string>& words)> run;
  bool takes_program = false;  ///< it then fails with 125, as `env` does, whatever the cause
  std::string footer;          ///< examples, under its help
  /// Prints the message of a failure, if complain() is not to.
  std::function<void(std::string_view message)> report_failure;
  /// If set, ":" divides the options into sections, as it does for mpirun, and this is called
  /// between them.
  std::function<void()> next_section;
};

Option flag(std::string names, std::string help, bool& target);
Option text(std::string names, std::string value_name, std::string help, std::string& target);
Option number(std::string names, std::string help, std::optional<int>& target, int least, int most);
Option choice(std::string names, std::string help, std::vector<std::string> choices,
              std::string& target);

/// Appends --cpus, --reserve and the other placement options. With `all_cpus`, "--cpus all" sets
/// it.
void add_placement_options(std::vector<Option>& options, PlanOptions& target,
                           bool* all_cpus = nullptr);

}  // namespace rankfit::cli
