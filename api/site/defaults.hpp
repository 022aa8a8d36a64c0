#pragma once

// Where options come from when the command line or the program does not give them.

#include <rankfit/sources.hpp>
#include <span>

#include "api/run/request.hpp"
#include "api/site/site_file.hpp"
#include "base/environment.hpp"

namespace rankfit {

/// The site's file and RANKFIT_OPTIONS, read once.
class DefaultSources {
 public:
  explicit DefaultSources(const Environment& environment);

  /// One default for each option that is not in `given`, lowest precedence first.
  [[nodiscard]] Defaults for_node(const SiteNode& node, std::span<const OptionSetting> given) const;

 private:
  SiteFile file_;
  Defaults variable_;
};

/// DefaultSources::for_node() for this process on this host.
Defaults live_defaults(const TopologySource& machine, std::span<const OptionSetting> given);

/// Those that are options of the placement, and not of `run` alone.
Defaults placement_defaults(Defaults defaults);

RunRequest with_defaults(RunRequest request, const Defaults& defaults);
PlanOptions with_defaults(PlanOptions options, const Defaults& defaults);

/// Whether RANKFIT_OFF asks that programs be started as they are.
bool is_switched_off(const Environment& environment);

}  // namespace rankfit
