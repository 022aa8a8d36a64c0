#pragma once

#include <functional>
#include <optional>
#include <rankfit/plan.hpp>
#include <unordered_map>

#include "core/launch/placed_rank.hpp"
#include "core/options/defaults.hpp"

namespace rankfit {

/// A plan, with what it was made from.
struct PlannedJob {
  Settings settings{Use::library};  ///< with the defaults that took effect
  std::vector<Host> hosts;
  Plan plan;
  /// For workers of this process: the GPUs that they see, and under which variables.
  std::optional<VisibleGpus> seen;
  Environment gpu_variables;
  std::unordered_map<std::string, std::size_t> index_of_host;

  [[nodiscard]] const Host& host_of(const Placement& rank) const;
  /// Rank `index`, with its findings.
  [[nodiscard]] PlacedRank placed_rank(int index) const;
};

using Planner = std::function<Plan(const PlaceOptions&)>;

/// Plans with those of `defaults` that can apply. The rest become notes.
PlannedJob plan_with_defaults(std::vector<Host> hosts, const Settings& given,
                              const Defaults& defaults, const Planner& make);

/// Plans `ranks` ranks or the coupled `programs`, with the first host's defaults. The site's
/// entries are matched against `site_name` for hosts whose own names are made up.
PlannedJob plan_on_hosts(const std::vector<Host>& hosts, std::optional<int> ranks,
                         const std::vector<Program>& programs, const Settings& given,
                         const DefaultSources& defaults,
                         const std::optional<std::string>& site_name);

/// Moves the settings that belong to one program of a coupled job out of `given`. What the program
/// does not give is left to the defaults.
Program take_program(Settings& given);

}  // namespace rankfit
