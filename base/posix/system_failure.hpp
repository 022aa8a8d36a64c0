#pragma once

#include <cerrno>
#include <system_error>

#include "base/fail.hpp"

namespace rankfit {

/// Throws "cannot ACTION: CAUSE" as an Error of kind system.
[[noreturn]] inline void fail_to(std::string_view action, int code = errno) {
  throw Error(ErrorKind::system,
              fmt::format("cannot {}: {}", action, std::generic_category().message(code)), code);
}

}  // namespace rankfit
