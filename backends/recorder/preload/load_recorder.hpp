#pragma once

#include "backends/recorder/interface.hpp"

namespace rankfit::recorder {

/// The handlers of the first recorder beside this library that suits the program's MPI. Without
/// one, the result is null, and one process of the job says why.
const Handler* load_recorder();

}  // namespace rankfit::recorder
