#include "backends/communicator/simulated/stacks.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/fail.hpp"
#include "base/posix/system_failure.hpp"

namespace rankfit::testing {
namespace {

constexpr std::size_t margin_bytes = std::size_t{128} << 10;

/// A guard page costs two of a process's 65,530 mappings, so only the first stacks have one. As
/// stacks grow downwards, an endless recursion on a later stack reaches one of these guards too.
constexpr int guarded_stacks = 1024;

}  // namespace

Stacks::Stacks(int count, std::size_t bytes_each)
    : page_(sysconf(_SC_PAGESIZE)),
      stack_bytes_((bytes_each / page_ + 1) * page_),
      stride_(page_ + margin_bytes + stack_bytes_) {
  const std::size_t total = stride_ * count;
  void* const memory = mmap(nullptr, total, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) {
    const int code = errno;
    fail_to(fmt::format("reserve {} MiB of addresses for {} stacks", total >> 20, count), code);
  }
  mapping_ = {static_cast<std::byte*>(memory), total};
  // Huge pages would back the unused depth of every stack with memory.
  madvise(memory, total, MADV_NOHUGEPAGE);
  for (int index = 0; index < std::min(count, guarded_stacks); ++index) {
    mprotect(&mapping_[index * stride_], page_, PROT_NONE);
  }
}

Stacks::~Stacks() { munmap(mapping_.data(), mapping_.size()); }

Bytes Stacks::stack(int index) const {
  return mapping_.subspan(index * stride_, stride_).last(stack_bytes_);
}

/// This check costs no memory, because reading a page that was never written allocates none.
bool Stacks::overflowed(int index) const {
  static constexpr std::array<std::byte, 4096> untouched{};
  return std::memcmp(stack(index).data() - untouched.size(), untouched.data(), untouched.size()) !=
         0;
}

}  // namespace rankfit::testing
