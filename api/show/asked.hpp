#pragma once

#include "api/show/node_report.hpp"
#include "base/environment.hpp"

namespace rankfit {

/// Adds to a rank's report what it asked for and which GPUs it was given, from the variables that
/// `rankfit run` left in its environment. The options that show was `given` override those.
void add_what_was_asked(RankReport& report, const Environment& environment,
                        const PlanOptions& given);

/// The options that `rankfit run` was given beside the placement options.
std::vector<OptionSetting> other_run_options(const Environment& environment);

}  // namespace rankfit
