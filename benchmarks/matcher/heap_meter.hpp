#pragma once

#include <cstddef>
#include <functional>

namespace rankfit::benchmarks {

/// The most bytes that `work` holds from operator new at one time.
std::size_t peak_heap_bytes(const std::function<void()>& work);

}  // namespace rankfit::benchmarks
