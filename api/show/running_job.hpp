#pragma once

// The audit of a job that is already running on this node, from outside.

#include <chrono>
#include <functional>

#include "api/show/job_report.hpp"

namespace rankfit {

struct RunningJob {
  std::optional<int> pid;  ///< of a launcher, a script or a rank
  std::string job;         ///< the scheduler's id, if there is no `pid`
  std::string command;     ///< the path of `rankfit`, for the suggested line
  bool draw = false;
  std::string root = "/";  ///< the folder that holds proc/ and sys/
  /// Lets time pass between the two samples, and says how much did.
  std::function<std::chrono::nanoseconds()> pause;
};

/// Reads only files. A job or process that is not there is an Error of kind input.
JobReport report_running_job(const RunningJob& target, const Topology& machine,
                             LayoutOptions options);

}  // namespace rankfit
