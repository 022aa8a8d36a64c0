#include "benchmarks/matcher/heap_meter.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

bool metering = false;
std::size_t held_bytes = 0;
std::size_t peak_bytes = 0;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  if (metering) peak_bytes = std::max(peak_bytes, held_bytes += malloc_usable_size(block));
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (metering) held_bytes -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

std::size_t rankfit::benchmarks::peak_heap_bytes(const std::function<void()>& work) {
  held_bytes = peak_bytes = 0;
  metering = true;
  work();
  metering = false;
  return peak_bytes;
}
