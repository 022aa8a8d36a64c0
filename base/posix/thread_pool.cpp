#include "base/posix/thread_pool.hpp"

#include <algorithm>
#include <utility>

namespace rankfit {

ThreadPool::~ThreadPool() {
  {
    const Lock lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

ParallelFor ThreadPool::parallel_for() {
  if (most_helpers_ < 1) return in_sequence;
  return [this](int count, const IndexedWork& work) { run(count, work); };
}

void ThreadPool::run(int count, const IndexedWork& work) {
  if (count < 2) return in_sequence(count, work);
  Loop loop{work, count};
  Lock lock(mutex_);
  open_.push_back(&loop);
  start_helpers(count - 1);
  changed_.notify_all();
  work_until(lock, [&] { return loop.ended == count; });
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::start_helpers(int wanted) try {
  for (; wanted > 0 && std::ssize(helpers_) < most_helpers_; --wanted) {
    helpers_.emplace_back([this] {
      Lock lock(mutex_);
      work_until(lock, [this] { return is_ending_; });
    });
  }
} catch (const std::exception&) {
  most_helpers_ = 0;
}

/// A thread that waits for its own loop helps with any other, so nested loops keep all threads
/// busy.
void ThreadPool::work_until(Lock& lock, const std::function<bool()>& is_done) {
  while (!is_done()) {
    if (open_.empty()) {
      changed_.wait(lock);
      continue;
    }
    Loop& loop = *open_.back();
    // Each turn takes a part of what is left, so that short indexes do not queue for the lock.
    const int threads = static_cast<int>(helpers_.size()) + 1;
    const int taken = std::max(1, (loop.count - loop.started) / 4 / threads);
    const int first = std::exchange(loop.started, loop.started + taken);
    if (loop.started == loop.count) open_.pop_back();
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (int index = first; index < first + taken; ++index) loop.work(index);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure) loop.failure = failure;
    loop.ended += taken;
    if (loop.ended == loop.count) changed_.notify_all();
  }
}

}  // namespace rankfit
