#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace rankfit::recorder {

/// Writes one line, as printf would, but in one piece and past the program's own streams.
template <class... Values>
void warn(int descriptor, const char* format, Values... values) {
  std::array<char, 4096> line{};
  const int start = std::snprintf(line.data(), line.size(), "rankfit: warning: ");
  const int length = std::snprintf(line.data() + start, line.size() - start, format, values...);
  const int end = std::min<int>(start + length, line.size() - 1);
  std::replace_if(
      line.begin(), line.begin() + end, [](unsigned char letter) { return letter < ' '; }, '?');
  line[end] = '\n';
  [[maybe_unused]] const ssize_t written = ::write(descriptor, line.data(), end + 1);
}

}  // namespace rankfit::recorder
