#pragma once

#include <rankfit/export.h>

namespace rankfit::forwarding {

/// The address of a C function in today's library. It may be called only while this library is
/// being loaded. If the function is missing, the process ends as it would in the loader.
void* todays_function(const char* name) noexcept;

}  // namespace rankfit::forwarding

// Defines the C function `name` as a call of the one in today's library.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define RANKFIT_FORWARD(result, name, parameters, arguments)                               \
  static const auto todays_##name =                                                        \
      reinterpret_cast<result(*) parameters>(rankfit::forwarding::todays_function(#name)); \
  extern "C" RANKFIT_API result name parameters { return todays_##name arguments; }
// NOLINTEND(bugprone-macro-parentheses)
