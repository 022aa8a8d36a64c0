#include "core/options/values.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {

std::size_t parse_choice(std::string_view choices, std::string_view text) {
  const std::vector<std::string_view> known = split(choices, '|');
  const std::string word = to_lower(trim(text));
  const auto found = std::ranges::find(known, word);
  if (found != known.end()) return found - known.begin();
  refuse("{} is not one of {}{}", in_quotes(text), choices, suggestion(word, known));
}

bool parse_switch(std::string_view text) {
  constexpr std::array<std::string_view, 8> words{"true", "false", "yes", "no",
                                                  "on",   "off",   "1",   "0"};
  const auto* const found = std::ranges::find(words, to_lower(trim(text)));
  if (found == words.end()) refuse("{} is neither true nor false", in_quotes(text));
  return (found - words.begin()) % 2 == 0;
}

std::vector<std::string_view> parse_items(std::string_view list) {
  std::vector<std::string_view> items = split(list, ',');
  std::erase(items, std::string_view());
  if (items.empty()) refuse("the list is empty");
  return items;
}

std::string nonblank(std::string_view text) {
  if (trim(text).empty()) refuse("the value is empty");
  return std::string(text);
}

std::string with_dashes(std::string_view name) {
  std::string dashed(name);
  std::ranges::replace(dashed, '_', '-');
  return dashed;
}

int parse_number_between(std::string_view text, int least, int most) {
  const auto parsed = parse_integer<long long>(trim(text));
  if (parsed && *parsed > most) refuse("{} is past the limit of {}", *parsed, most);
  if (!parsed || *parsed < least) {
    refuse("{} is not a whole number from {} to {}", in_quotes(text), least, most);
  }
  return static_cast<int>(*parsed);
}

std::vector<std::int64_t> parse_numbers_up_to(std::string_view list, std::int64_t most) {
  std::vector<std::int64_t> numbers;
  for (const std::string_view word : split(list, ',')) {
    const auto number = parse_integer<std::int64_t>(word);
    if (!number || *number < 0 || *number > most)
      refuse("{} is not a whole number from 0 to {}", in_quotes(word), most);
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace rankfit
