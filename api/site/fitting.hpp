#pragma once

// A default never fails a job: one that cannot apply is dropped with a note.

#include <rankfit/communicator.hpp>

#include "api/site/site_file.hpp"

namespace rankfit {

/// Places with these defaults and keeps the result. An Error of kind input says that it cannot.
using Attempt = std::function<void(const Defaults& defaults)>;

struct FittedDefaults {
  Defaults kept;
  std::vector<Finding> notes;  ///< one for each that was dropped
};

/// Tries all of `defaults`, and then all but one. If those fail, it starts from none, whose failure
/// is the caller's own and is thrown, and keeps each further one that works, the last first. The
/// last attempt that succeeded was made with those that are kept.
FittedDefaults fit_defaults(const Defaults& defaults, const Attempt& attempt);

/// The same as a collective, where `attempt` is one too. The ranks' defaults may differ, and all
/// make the same number of attempts.
FittedDefaults fit_defaults(Communicator& ranks, const Defaults& defaults, const Attempt& attempt);

}  // namespace rankfit
