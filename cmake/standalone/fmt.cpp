// The compiled part of fmt, of which Debian has no static library. This file is built so that it
// defines each function that formatting calls: GCC keeps those that it inlines, and Clang inlines
// none.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include <iterator>
#include <string>

namespace rankfit {

std::string use_all_of_fmt(fmt::string_view format, fmt::format_args arguments) {
  std::string text = fmt::vformat(format, arguments);
  fmt::vformat_to(std::back_inserter(text), format, arguments);
  return text;
}

}  // namespace rankfit
