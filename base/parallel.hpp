#pragma once

#include <functional>

namespace rankfit {

using IndexedWork = std::function<void(int index)>;

/// Calls `work` once for each index below `count`, in any order and on any threads, and returns
/// when all have ended. If some throw, it throws one of their exceptions. `work` may call it again.
using ParallelFor = std::function<void(int count, const IndexedWork& work)>;

/// The ParallelFor of one thread.
inline void in_sequence(int count, const IndexedWork& work) {
  for (int index = 0; index < count; ++index) work(index);
}

}  // namespace rankfit
