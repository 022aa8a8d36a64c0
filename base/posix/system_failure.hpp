#pragma once

#include <cerrno>
#include <system_error>

#include "base/fail.hpp"

namespace rankfit {

/// Throws "cannot ACTION: CAUSE" as an Error.
[[noreturn]] inline void fail_to(std::string_view action, int code = errno,
                                 ErrorKind kind = ErrorKind::system) {
  throw Error(kind, fmt::format("cannot {}: {}", action, std::generic_category().message(code)),
              code);
}

}  // namespace rankfit
