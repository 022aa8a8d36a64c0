#include "backends/communicator/simulated/scheduler.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/fail.hpp"

// These are weak, so that a plain build of this library also serves a program built with the
// sanitizer. NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void**, const void*,
                                                                              std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(void*, const void**,
                                                                               std::size_t*);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void*,
                                                                             std::size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace rankfit::testing {
namespace {

using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;

/// The next fiber is one of the latest woken, whose memory is still in the cache.
constexpr std::size_t choices = 64;

/// Enough for the ranks of the nodes that take turns, so that calls inside a node copy no stack.
constexpr int shared_stacks = 256;

bool sanitized() { return __sanitizer_start_switch_fiber != nullptr; }

/// Clears the marks that the sanitizer has put around the variables of a stack's frames.
void unpoison(Bytes frames) {
  if (sanitized()) __asan_unpoison_memory_region(frames.data(), frames.size());
}

/// Tells the sanitizer that a switch is complete, and returns the stack that it came from.
ConstBytes announce_arrival(void* sanitizer_state) {
  const void* bottom = nullptr;
  std::size_t size = 0;
  if (sanitized()) __sanitizer_finish_switch_fiber(sanitizer_state, &bottom, &size);
  return {static_cast<const std::byte*>(bottom), size};
}

/// Switches to another context. It returns when some context switches back, and gives that one.
auto switch_to(boost::context::detail::fcontext_t context, ConstBytes stack, void* message) {
  void* state = nullptr;
  if (sanitized()) __sanitizer_start_switch_fiber(&state, stack.data(), stack.size());
  context = jump_fcontext(context, message).fctx;
  announce_arrival(state);
  return context;
}

}  // namespace

Scheduler::Scheduler(int count, const ClusterOptions& options, std::function<void(int)> body)
    : occupants_(options.share_stacks ? std::min(count, shared_stacks) : count, nobody),
      stacks_(static_cast<int>(occupants_.size()), options.stack_bytes),
      body_(std::move(body)),
      random_(options.seed),
      fibers_(count),
      ready_(count) {
  std::iota(ready_.rbegin(), ready_.rend(), 0);
}

int Scheduler::choose() {
  std::swap(ready_.back(),
            ready_.rbegin()[static_cast<int>(random_() % std::min(choices, ready_.size()))]);
  const int fiber = ready_.back();
  ready_.pop_back();
  return fiber;
}

bool Scheduler::take_turn() {
  if (ready_.empty()) return false;
  run(choose());
  if (stacks_.overflowed(stack_of(running_))) {
    fail(ErrorKind::system, "rank {} overflowed its stack of {} KiB; raise stack_bytes", running_,
         stacks_.stack(0).size() >> 10);
  }
  return true;
}

void Scheduler::end_all() {
  // The occupants go first, so that none of them has to be saved.
  for (const int fiber : occupants_) {
    if (fiber != nobody) run(fiber);
  }
  for (int fiber = 0; fiber < std::ssize(fibers_); ++fiber) {
    if (fibers_[fiber].saved_stack) run(fiber);
  }
}

void Scheduler::run(int number) {
  occupy_stack(number);
  running_ = number;
  Fiber& fiber = fibers_[number];
  const Bytes stack = stacks_.stack(stack_of(number));
  if (fiber.context == nullptr) {
    fiber.context = make_fcontext(stack.data() + stack.size(), stack.size(), enter);
  }
  exchange_exceptions(fiber.exceptions);
  fiber.context = switch_to(fiber.context, stack, this);
  exchange_exceptions(fiber.exceptions);
  if (!fiber.ended) return;
  unpoison(stack);
  occupants_[stack_of(number)] = nobody;
}

void Scheduler::occupy_stack(int fiber) {
  int& occupant = occupants_[stack_of(fiber)];
  if (occupant == fiber) return;
  if (occupant != nobody) {
    const Bytes frames = stack_in_use(occupant);
    fibers_[occupant].saved_stack = std::make_unique_for_overwrite<std::byte[]>(frames.size());
    unpoison(frames);
    std::memcpy(fibers_[occupant].saved_stack.get(), frames.data(), frames.size());
  }
  if (const auto saved = std::move(fibers_[fiber].saved_stack)) {
    const Bytes frames = stack_in_use(fiber);
    std::memcpy(frames.data(), saved.get(), frames.size());
  }
  occupant = fiber;
}

Bytes Scheduler::stack_in_use(int fiber) const {
  const Bytes stack = stacks_.stack(stack_of(fiber));
  return {static_cast<std::byte*>(fibers_[fiber].context), stack.data() + stack.size()};
}

void* Scheduler::locate(int fiber, const void* address) const {
  if (std::byte* const saved = fibers_[fiber].saved_stack.get()) {
    const Bytes frames = stack_in_use(fiber);
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(frames.data());
    if (offset < frames.size()) return saved + offset;
  }
  return const_cast<void*>(address);
}

void Scheduler::wait() { home_ = switch_to(home_, home_stack_, nullptr); }

void Scheduler::enter(boost::context::detail::transfer_t from) noexcept {
  auto& self = *static_cast<Scheduler*>(from.data);
  self.home_ = from.fctx;
  self.home_stack_ = announce_arrival(nullptr);
  self.body_(self.running_);
  self.fibers_[self.running_].ended = true;
  const ConstBytes& home = self.home_stack_;
  if (sanitized()) __sanitizer_start_switch_fiber(nullptr, home.data(), home.size());
  jump_fcontext(self.home_, nullptr);
}

void Scheduler::exchange_exceptions(ExceptionState& state) {
  const ExceptionState incoming = state;
  void* const threads = abi::__cxa_get_globals();
  std::memcpy(static_cast<void*>(&state), threads, sizeof state);
  std::memcpy(threads, &incoming, sizeof state);
}

}  // namespace rankfit::testing
