#pragma once

// A job that is already running on this node, read from outside.

#include <chrono>
#include <functional>

#include "core/audit/job_report.hpp"

namespace rankfit {

struct RunningJobSource {
  std::string root = "/";  ///< the folder that holds proc/ and sys/
  /// Lets time pass between the two samples, and says how much did.
  std::function<std::chrono::nanoseconds()> pause;
};

/// The ranks of the job or process that `given` names. It reads only files. One that is not there
/// is an Error of kind input.
RunningJob read_running_job(const RunningJobSource& source, const Topology& machine,
                            const Settings& given);

}  // namespace rankfit
