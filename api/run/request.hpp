#pragma once

#include <optional>
#include <rankfit/apply.hpp>
#include <rankfit/options.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/launch/local_rank.hpp"
#include "core/launch/program_environment.hpp"

namespace rankfit {

/// For RunRequest::farm_slots: as many as `plan` would place ranks.
inline constexpr int automatic_slots = 0;

/// The options of `rankfit run`.
struct RunRequest {
  PlanOptions placement{.style = OptionStyle::flags};
  bool all_cpus = false;    ///< "cpus" is "all"
  bool chose_gpus = false;  ///< "gpus" or "gpus-per-rank" was given, even as the default
  bool keep_cpus = false;
  MemoryPolicy memory = MemoryPolicy::none;
  EnvironmentRequest environment;
  std::optional<int> farm_slots;
  LauncherOverrides overrides;
  std::optional<int> timeout_seconds;
  bool best_effort = false;
  bool report = false;
  bool dry_run = false;
  bool quiet = false;
  std::string format;                 ///< of the report or dry run; empty for a table
  std::string topology;               ///< for a dry run, a machine in place of this one
  std::optional<Topology> described;  ///< that machine once it is read, which a pipe is only once
  std::vector<OptionSetting> given;   ///< the command line, which no default overrides
};

/// One option that `run` has beyond the placement options.
struct RunOption {
  std::string_view name;        ///< the flag without its dashes
  std::string_view value_name;  ///< "own|first|ranked"; empty for a switch, whose value is "true"
  std::string_view help;
  /// Replaces the option's value. Bad text is an Error of kind input that does not name the option.
  void (*set)(RunRequest& request, std::string_view value) = nullptr;
  bool is_list = false;  ///< its value is a list with commas
};

std::span<const RunOption> run_options();

/// Applies one of run_options() or of placement_options(), in whose name "_" may stand for "-". A
/// later setting replaces an earlier one. An Error names the option, and suggests the right name
/// for one that is misspelt.
void set_run_option(RunRequest& request, const OptionSetting& setting);

/// The request's CPU policy and placement options. Options that contradict one another are an
/// Error.
PlaceOptions place_options(const RunRequest& request);

/// The value of RANKFIT_PLACEMENT for a rank: its placement options as they took effect, then the
/// other options that `show` keeps in a line that it suggests.
std::string placement_line(const NodeOutcome& node, int local_rank, const RunRequest& request);

}  // namespace rankfit
