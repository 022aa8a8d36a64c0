#pragma once

// The rows of the table that are fields of PlanOptions, and that struct as text.

#include <optional>
#include <rankfit/options.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/options/table.hpp"

namespace rankfit {

std::span<const Option> placement_options();

/// The option with this name, in which "_" may stand for "-"; or null.
const Option* find_placement_option(std::string_view name);

/// Applies one setting; an empty value restores the default. An Error names the option.
void set_option(PlanOptions& options, const OptionSetting& setting);

/// The options that differ from their defaults, in the table's order.
std::vector<OptionSetting> settings_of(const PlanOptions& options);

/// Those settings on one line, "reserve=0,8;no-smt=true", and back. Names that are not
/// placement options are skipped.
std::string to_line(const PlanOptions& options);
PlanOptions options_from_line(std::string_view line);

/// All the settings of such a line.
std::vector<OptionSetting> settings_in_line(std::string_view line);

/// The line of just the options that concern the whole node.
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
