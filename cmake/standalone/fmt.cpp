// The compiled part of fmt, of which Debian has no static library. This file must define each
// function that formatting calls. GCC keeps those that fmt's library would export, and Clang is
// told to inline none.
#define FMT_HEADER_ONLY
#ifndef __clang__
#define FMT_API __attribute__((used, noipa))
#endif
#include <fmt/format.h>

#include <iterator>
#include <string>

namespace rankfit {

// GCC drops the attributes of these templates.
auto* keep_decimal_point = &fmt::detail::decimal_point_impl<char>;
auto* keep_thousands_sep = &fmt::detail::thousands_sep_impl<char>;

std::string use_all_of_fmt(fmt::string_view format, fmt::format_args arguments) {
  std::string text = fmt::vformat(format, arguments);
  fmt::vformat_to(std::back_inserter(text), format, arguments);
  return text;
}

}  // namespace rankfit
