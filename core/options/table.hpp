#pragma once

// Every option, for the command line, RANKFIT_OPTIONS, the site's file and the bindings. To add
// one, add a row to table.cpp and a field to Options.

#include <rankfit/options.hpp>
#include <span>
#include <string>
#include <string_view>

#include "base/enum_set.hpp"

namespace rankfit {

struct Options;

/// Who takes an option: a command, or a program through the library.
/// The prolog has only defaults, and `prolog_script` is the command line of `rankfit prolog`.
enum class Use {
  plan,
  run,
  prolog,
  prolog_script,
  show,
  simulate,
  order,
  record,
  topo,
  compare,
  library
};

/// Where a value comes from, weakest first.
enum class Origin {
  built_in,
  site,      ///< the site's file
  launcher,  ///< what the user told the launcher, or an earlier `rankfit run`
  user,      ///< RANKFIT_OPTIONS
  caller,    ///< the command line, or the program
};

enum class Scope {
  process,  ///< it says what this process does, and not what is decided
  program,  ///< the same, and `show` keeps it in a launch line that it suggests
  node,     ///< a placement option on which the ranks of a node must agree
  rank,     ///< a placement option of which each rank may have its own value
};

/// An option's value, with the words that its row allows.
struct OptionText {
  std::string_view value;
  std::string_view choices;
};

/// A field of PlanOptions as text.
struct PlacementField {
  void (*set)(PlanOptions& options, std::string_view value) = nullptr;
  /// The value as `set` reads it, or "" where the field has its default.
  std::string (*get)(const PlanOptions& options) = nullptr;
  void (*reset)(PlanOptions& options) = nullptr;
};

struct Option {
  std::string_view name;        ///< the flag without its dashes: "cores-per-rank"
  std::string_view value_name;  ///< "N|equal|all"; empty for a switch, whose value is "true"
  std::string_view help;
  /// Replaces the value. Bad text is an Error of kind input that does not name the option.
  void (*parse)(Options& options, OptionText text) = nullptr;
  EnumSet<Use> uses;
  EnumSet<Origin> origins{Origin::caller};
  Scope scope = Scope::process;
  std::string_view group = "Options";  ///< its heading in the help
  PlacementField field;                ///< for a placement option; `parse` then only adds to it
  char letter = '\0';                  ///< of its short flag
  bool is_list = false;                ///< values that one command line repeats are joined
  char separator = ',';                ///< what joins them
  bool chooses_cpus = false;           ///< it cannot apply to ranks that keep their CPUs
  bool is_positional = false;

  [[nodiscard]] constexpr bool is_placement() const { return field.set != nullptr; }
  [[nodiscard]] constexpr bool is_switch() const { return value_name.empty(); }
};

/// A name has several rows where it means something else to each command.
std::span<const Option> option_table();

/// The row that a setting from `origin` means, or null. Only the caller's depend on the use. In the
/// name, "_" may stand for "-".
const Option* find_option(std::string_view name, Origin origin, Use use);

/// The same, where an Error says why there is none, and suggests a name for one that is misspelt.
const Option& option_named(std::string_view name, Origin origin, Use use);

}  // namespace rankfit
