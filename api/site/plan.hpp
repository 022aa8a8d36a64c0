#pragma once

// Plans with the defaults of the site and of RANKFIT_OPTIONS.

#include <rankfit/plan.hpp>

#include "api/site/defaults.hpp"

namespace rankfit {

using Planner = std::function<Plan(const PlanOptions&)>;

/// Which name of a host the site's entries are matched against.
enum class HostNames {
  own,        ///< the user has named the hosts
  this_host,  ///< the hosts are copies of this machine
  machine,    ///< they are copies of a described machine, which has a name
};

/// Calls `make` with `options` and those of `defaults` that can apply. The rest become notes.
Plan plan_with_defaults(const Defaults& defaults, const PlanOptions& options, const Planner& make);

/// The same with the first host's defaults for the options that are not in `given`.
Plan plan_with_defaults(const std::vector<Host>& hosts, HostNames names, const PlanOptions& options,
                        std::span<const OptionSetting> given, const Planner& make);

/// `own` if `hosts_are_named`, else by whether the machine is described.
HostNames host_names(bool hosts_are_named, bool machine_is_described);

}  // namespace rankfit
