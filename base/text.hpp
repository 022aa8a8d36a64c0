#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankfit {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);

/// The trimmed fields between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Appends `item`, after a separator if the list has items already.
inline void add_item(std::string& list, std::string_view separator, std::string_view item) {
  list.append(list.empty() ? "" : separator).append(item);
}

/// The number that is the whole of `text`, if it fits.
template <class Integer = int>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (problem != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

/// `text` with control characters and broken UTF-8 written as \xNN, safe for a terminal or XML.
std::string printable(std::string_view text);

/// A user's text for a message: printable, in quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// `text` as one word of a POSIX shell command.
std::string shell_word(std::string_view text);

/// "; did you mean 'x'?" when one of `known` is close to `word`, else "".
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

/// "1 core", "2 cores".
std::string counted(std::size_t count, std::string_view noun);

/// Ascending numbers as "0-3,8".
std::string number_ranges(std::span<const int> ascending);

}  // namespace rankfit
