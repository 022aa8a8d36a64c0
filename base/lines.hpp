#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {

/// Calls `visit` with each line that is not blank, and puts the line's number before the message
/// of any Error. Lines end in LF, CRLF or CR.
template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
  int number = 1;
  try {
    for (; !text.empty(); ++number) {
      const auto end = static_cast<std::size_t>(
          std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) -
          text.begin());
      const std::string_view line = text.substr(0, end);
      text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
      if (!trim(line).empty()) visit(line);
    }
  } catch (const Error& error) {
    fail(error.kind(), "line {}: {}", number, error.what());
  }
}

/// Replaces `words` by those of `line`, which spaces or tabs separate.
inline void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  for (line = trim(line); !line.empty(); line = trim(line.substr(words.back().size())))
    words.push_back(line.substr(0, line.find_first_of(" \t")));
}

}  // namespace rankfit
