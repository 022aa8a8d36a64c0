#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "base/posix/descriptor.hpp"

namespace rankfit::cli {

/// Catches what a library writes to a descriptor. If the process dies meanwhile, as it does when
/// MPI_Init fails, a child passes the text on. So make it before any thread starts.
class OutputTrap {
 public:
  OutputTrap();
  OutputTrap(const OutputTrap&) = delete;
  OutputTrap& operator=(const OutputTrap&) = delete;
  ~OutputTrap();

  /// Runs `work`, which must not throw, and returns what it wrote to `descriptor`.
  std::string capture(int descriptor, const std::function<void()>& work);

 private:
  Descriptor text_;      // a file in memory, empty between captures
  Descriptor lifeline_;  // the child wakes when this closes
  pid_t child_ = -1;
};

}  // namespace rankfit::cli
