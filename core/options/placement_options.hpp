#pragma once

#include <optional>
#include <rankfit/options.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

enum class OptionScope {
  node,  ///< the ranks of a node must agree on it
  rank,  ///< each rank may have a value of its own
};

/// One field of PlanOptions as text. The command line, the environment, advice and error messages
/// all take their names and spellings from this one table.
struct PlacementOption {
  std::string_view name;        ///< the flag without its dashes: "cores-per-rank"
  std::string_view value_name;  ///< "N|equal|all"; empty for a switch, whose value is "true"
  std::string_view help;
  OptionScope scope = OptionScope::node;
  /// Replaces the field's value. Bad text is an Error of kind input that does not name the option.
  void (*set)(PlanOptions& options, std::string_view value) = nullptr;
  /// The value as `set` reads it, or "" where the field has its default.
  std::string (*get)(const PlanOptions& options) = nullptr;
  /// Gives the field its default.
  void (*reset)(PlanOptions& options) = nullptr;
  bool is_list = false;  ///< its value is a list with commas
};

std::span<const PlacementOption> placement_options();

/// The option with this name, in which "_" may stand for "-"; or null.
const PlacementOption* find_placement_option(std::string_view name);

/// Applies one setting; an empty value restores the default. An Error names the option, and
/// suggests the right name for one that is misspelt.
void set_option(PlanOptions& options, const OptionSetting& setting);

/// The options that differ from their defaults, in the table's order.
std::vector<OptionSetting> settings_of(const PlanOptions& options);

/// Those settings on one line, "reserve=0,8;no-smt=true", and back. Names that are not
/// placement options are skipped.
std::string to_line(const PlanOptions& options);
PlanOptions options_from_line(std::string_view line);

/// All the settings of such a line.
std::vector<OptionSetting> settings_in_line(std::string_view line);

/// The same for just the options that concern the whole node.
std::string node_options_line(const PlanOptions& options);

/// The node_options_line() of one rank.
struct RankOptions {
  int rank = 0;
  std::string_view line;
};

/// Throws an Error of kind preflight that names the first option on which two ranks of a node
/// differ.
void require_agreement(const RankOptions& one, const RankOptions& other, OptionStyle style);

}  // namespace rankfit
