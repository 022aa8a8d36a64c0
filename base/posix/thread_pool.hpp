#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/parallel.hpp"

namespace rankfit {

/// Threads that share the loops of a ParallelFor. They start when a loop first has work for them.
class ThreadPool {
 public:
  /// The caller counts as one of the `threads`. Where the system grants fewer, those do the work.
  explicit ThreadPool(int threads) : most_helpers_(threads - 1) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// It must not outlive the pool.
  [[nodiscard]] ParallelFor parallel_for();

 private:
  struct Loop {
    const IndexedWork& work;
    int count = 0;
    int started = 0;
    int ended = 0;
    std::exception_ptr failure;
  };
  using Lock = std::unique_lock<std::mutex>;

  void run(int count, const IndexedWork& work);
  void start_helpers(int wanted);
  void work_until(Lock& lock, const std::function<bool()>& is_done);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> open_;  // those with indexes left to start, newest last
  std::vector<std::thread> helpers_;
  int most_helpers_;
  bool is_ending_ = false;
};

}  // namespace rankfit
