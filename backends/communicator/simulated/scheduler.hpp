#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <functional>
#include <memory>
#include <random>
#include <rankfit/testing/cluster.hpp>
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
  Scheduler(int count, const ClusterOptions& options, std::function<void(int)> body);

  /// Runs one ready fiber until it waits or ends. False if none is ready.
  bool take_turn();
  /// Suspends the calling fiber until it is woken.
  void wait();
  void wake(int fiber) { ready_.push_back(fiber); }
  /// Resumes each fiber that has started and not ended, which must then end. It allocates nothing.
  void end_all();

  /// Where these objects of a waiting fiber are now. Fibers may share a stack, and one whose stack
  /// another is using has its own part of it copied to the heap.
  template <class T>
  [[nodiscard]] std::span<T> locate(int fiber, std::span<T> objects) const {
    return {static_cast<T*>(locate(fiber, objects.data())), objects.size()};
  }

 private:
  using Context = boost::context::detail::fcontext_t;

  /// The Itanium C++ ABI's __cxa_eh_globals, the state of exceptions in flight. A thread has only
  /// one, so each fiber keeps a copy.
  struct ExceptionState {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  struct Fiber {
    Context context = nullptr;  ///< also the lowest address of the stack that it has in use
    std::unique_ptr<std::byte[]> saved_stack;
    ExceptionState exceptions;
    bool ended = false;
  };

  static void enter(boost::context::detail::transfer_t from) noexcept;
  static void exchange_exceptions(ExceptionState& state);
  int choose();
  void run(int number);
  void occupy_stack(int fiber);
  [[nodiscard]] int stack_of(int fiber) const {
    return fiber % static_cast<int>(occupants_.size());
  }
  [[nodiscard]] Bytes stack_in_use(int fiber) const;
  [[nodiscard]] void* locate(int fiber, const void* address) const;

  static constexpr int nobody = -1;

  std::vector<int> occupants_;  ///< for each stack, the fiber whose frames are on it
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
