#pragma once

#include <unistd.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rankfit {

struct ChildRequest {
  std::string program;                                  ///< its path
  std::vector<std::string> words;                       ///< its name and arguments
  std::optional<std::vector<std::string>> environment;  ///< by default the caller's
  std::optional<std::string> input;                     ///< all of its standard input
  int answer_descriptor = STDOUT_FILENO;                ///< where it writes its answer
  bool silent = false;                                  ///< its standard error is closed
  /// Asked about ten times a second. If it returns true, the child is killed, and the wait ends
  /// with an Error of kind transport whose native code is EINTR.
  std::function<bool()> interrupted;
};

struct ChildOutcome {
  std::string answer;
  int status = 0;  ///< as waitpid gives it; 0 if the program reaps its children itself
};

/// Runs a helper program to its end. It is started with posix_spawn, so unlike a forked child it
/// inherits no lock and no driver's state, and no fork handler runs.
ChildOutcome run_child(ChildRequest request);

}  // namespace rankfit
