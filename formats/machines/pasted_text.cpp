#include "formats/machines/pasted_text.hpp"

#include <algorithm>
#include <array>

namespace rankfit {
namespace {

/// The length of the colour code that starts `text`, or 0. Its escape may be spelt out, or lost.
std::size_t colour_code_length(std::string_view text) {
  if (std::string_view("[\x1b^\\").find(text.front()) == text.npos) return 0;
  constexpr std::array<std::string_view, 7> starts{"[",      "\x1b[",  "^[[",     "\\e[",
                                                   "\\x1b[", "\\033[", "\\u001b["};
  for (const std::string_view start : starts) {
    if (!text.starts_with(start)) continue;
    constexpr std::size_t longest = 24;
    const std::size_t end = text.substr(0, longest).find_first_not_of("0123456789;", start.size());
    if (end != text.npos && text[end] == 'm') return end + 1;
  }
  return 0;
}

}  // namespace

std::vector<std::string> pasted_words(std::string_view line, bool commas) {
  constexpr std::array<std::string_view, 4> dashes{"\u2010", "\u2011", "\u2013", "\u2212"};
  std::vector<std::string> words(1);
  const auto end_word = [&] {
    if (!words.back().empty()) words.emplace_back();
  };
  for (bool quoted = false; !line.empty();) {
    const auto letter = static_cast<unsigned char>(line.front());
    std::size_t length = colour_code_length(line);
    if (length > 0) {
      line.remove_prefix(length);
      continue;
    }
    length = 1;
    if (letter == '"') quoted = !quoted;
    if (std::ranges::count(dashes, line.substr(0, 3)) > 0) {
      words.back() += '-';
      length = 3;
    } else if (letter <= ' ' || letter > '~' || (letter == ',' && commas && !quoted) ||
               std::string_view("|>`*\";").find(line.front()) != std::string_view::npos) {
      end_word();
    } else if (letter != '\\') {
      words.back() += line.front();
    }
    line.remove_prefix(length);
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

}  // namespace rankfit
