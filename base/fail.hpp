#pragma once

#include <fmt/format.h>

#include <rankfit/error.hpp>
#include <utility>

namespace rankfit {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

/// Fails because of something that the user gave.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorKind::input, format, std::forward<Args>(args)...);
}

/// Runs `work`, and puts `context` (a file, a line, an option) before the message of any Error.
template <class Work>
decltype(auto) in_context(std::string_view context, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{}: {}", context, error.what()), error.native_code());
  }
}

}  // namespace rankfit
