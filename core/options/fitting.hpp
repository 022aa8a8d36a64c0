#pragma once

// A default never fails a job: one that cannot apply is dropped with a note.

#include <functional>
#include <rankfit/communicator.hpp>
#include <vector>

#include "core/options/settings.hpp"

namespace rankfit {

/// Decides with these settings and keeps the result. An Error of kind input says that it cannot.
using Attempt = std::function<void(const Settings& settings)>;

struct FittedDefaults {
  Defaults kept;
  std::vector<Finding> notes;  ///< one for each that was dropped
};

/// Tries `given` with all of `defaults`, and then with all but one. If those fail, it starts from
/// none, whose failure is the caller's own and is thrown, and keeps each further one that works,
/// the strongest first. The last attempt that succeeded was made with those that are kept.
FittedDefaults fit_defaults(const Settings& given, const Defaults& defaults,
                            const Attempt& attempt);

/// The same as a collective, where `attempt` is one too. The ranks' defaults may differ, and all
/// make the same number of attempts.
FittedDefaults fit_defaults(Communicator& ranks, const Settings& given, const Defaults& defaults,
                            const Attempt& attempt);

}  // namespace rankfit
