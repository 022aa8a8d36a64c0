#pragma once

#include "api/show/job_report.hpp"
#include "base/environment.hpp"

namespace rankfit {

/// Adds to a rank's report what it asked for and which GPUs it was given, from the variables that
/// `rankfit run` left in its environment. The options that show was `given` override those.
void add_what_was_asked(RankReport& report, const Environment& environment,
                        const PlanOptions& given);

/// Adds how the job was launched, from the environment of one of its ranks. `command` is the path
/// of `rankfit` for the suggested line.
void describe_launch(JobReport& job, const Launcher& launcher, const Environment& environment,
                     const std::string& command);

}  // namespace rankfit
