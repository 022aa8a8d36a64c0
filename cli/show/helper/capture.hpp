#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "base/posix/descriptor.hpp"

namespace rankfit::cli {

/// Catches what a library writes to a descriptor. If the process dies meanwhile, as it does when
/// MPI_Init fails, a child passes the text on. So make it before any thread starts.
class OutputCapture {
 public:
  OutputCapture();
  OutputCapture(const OutputCapture&) = delete;
  OutputCapture& operator=(const OutputCapture&) = delete;
  ~OutputCapture();

  /// Runs `work`, which must not throw, and returns what it wrote to `descriptor`.
  std::string capture(int descriptor, const std::function<void()>& work);

 private:
  Descriptor text_;         // a file in memory, empty between captures
  Descriptor parent_pipe_;  // the child wakes when this closes
  pid_t child_ = -1;
};

}  // namespace rankfit::cli
