#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <functional>
#include <random>
#include <vector>

#include "backends/communicator/simulated/stacks.hpp"

namespace rankfit::testing {

/// Runs numbered fibers on the calling thread, in an order that a seed fixes.
///
/// It uses Boost.Context's bare switch because its `fiber` class switches at moments that cannot be
/// announced to AddressSanitizer.
class Scheduler {
 public:
  /// All fibers start ready. `body` must not throw.
  Scheduler(int count, std::size_t stack_bytes, std::uint64_t seed, std::function<void(int)> body);

  /// Runs one ready fiber until it waits or ends. False if none is ready.
  bool take_turn();
  /// Suspends the calling fiber until it is woken.
  void wait();
  void wake(int fiber) { ready_.push_back(fiber); }

 private:
  using Context = boost::context::detail::fcontext_t;

  /// The Itanium C++ ABI's __cxa_eh_globals, the state of exceptions in flight. A thread has only
  /// one, so each fiber keeps a copy.
  struct ExceptionState {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  struct Fiber {
    Context context = nullptr;
    ExceptionState exceptions;
    bool ended = false;
  };

  static void enter(boost::context::detail::transfer_t from) noexcept;
  static void exchange_exceptions(ExceptionState& state);
  int choose();

  Stacks stacks_;
  std::function<void(int)> body_;
  std::mt19937_64 random_;
  std::vector<Fiber> fibers_;
  std::vector<int> ready_;
  int running_ = 0;
  Context home_ = nullptr;
  ConstBytes home_stack_;
};

}  // namespace rankfit::testing
