#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string>

namespace rankfit::cli {

/// One line on a terminal's standard error, which appears only if the work is long and is wiped
/// when it ends.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

  /// Shows what `describe()` returns, if it is time to.
  template <class Describe>
  void update(Describe describe) {
    if (!on_terminal_ || Clock::now() < due_) return;
    due_ = Clock::now() + std::chrono::milliseconds(100);
    shown_ = true;
    std::fputs(("\r\x1b[K" + describe()).c_str(), stderr);
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(500);
};

}  // namespace rankfit::cli
