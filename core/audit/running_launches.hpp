#pragma once

// The launches on one node, as they were read from outside, and what they take from one another.

#include "core/audit/job_report.hpp"

namespace rankfit {

struct RunningJob {
  std::string name;
  std::vector<RankReport> ranks;  ///< ascending; never empty
  std::vector<Finding> notes;
  Launcher launcher;
  Environment environment;  ///< of its first rank
  std::optional<double> cpu_quota;
};

struct RunningLaunches {
  std::string host;
  std::vector<RunningJob> launches;
  std::vector<Finding> notes;  ///< that belong to none of them
};

/// Of a script's programs, keeps those with a busy thread or an open GPU, numbers them from 0, and
/// returns the pids of the others. If all are idle, all are kept unless `may_keep_none`.
std::vector<int> keep_active_programs(std::vector<RankReport>& programs, bool may_keep_none);

/// The report on the first launch, with a note for each of the others. `command` is the path of
/// `rankfit` for the suggested line.
JobReport report_first_launch(const RunningLaunches& running, const Topology& machine,
                              const AuditRequest& request, const std::string& command,
                              const DrawNode& draw = {});

struct WholeNodeReport {
  std::string host;
  std::vector<std::pair<std::string, JobReport>> launches;  ///< with their names
  std::vector<Finding> notes;
};

WholeNodeReport report_whole_node(const RunningLaunches& running, const Topology& machine,
                                  const AuditRequest& request, const std::string& command);

bool has_warning(const WholeNodeReport& node);

}  // namespace rankfit
