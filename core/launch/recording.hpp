#pragma once

#include <string>

#include "base/environment.hpp"

namespace rankfit {

/// Where a job's recording goes, and what makes it.
struct Recording {
  std::string output;   ///< an absolute path
  std::string library;  ///< the one to preload

  /// It lies beside the output, which is the one place that all ranks are known to share.
  [[nodiscard]] std::string parts_folder() const { return output + ".rankfit-parts"; }
};

/// The variables to set, for a program that would have had `environment`. `first_process` is this
/// process's id if it is the job's first rank. A library that cannot be preloaded is an Error.
Environment recording_variables(const Recording& recording, const Environment& environment,
                                std::optional<int> first_process);

}  // namespace rankfit
