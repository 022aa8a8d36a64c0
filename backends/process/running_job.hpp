#pragma once

// A job that is already running on this node, read from outside.

#include <chrono>
#include <functional>

#include "core/audit/running_launches.hpp"

namespace rankfit {

struct RunningJobSource {
  std::string root = "/";  ///< the folder that holds proc/ and sys/
  /// Lets time pass between the two samples, and says how much did.
  std::function<std::chrono::nanoseconds()> pause;
};

/// The launches of the process, job or node that `given` names. It reads only files. A process or
/// job that is not there is an Error of kind input.
RunningLaunches read_launches(const RunningJobSource& source, const Topology& machine,
                              const Settings& given);

}  // namespace rankfit
