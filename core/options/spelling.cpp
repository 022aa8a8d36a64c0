#include "core/options/spelling.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace rankfit {

std::string spell(OptionStyle style, std::string_view name) {
  std::string word(name);
  if (style == OptionStyle::flags) return "--" + word;
  std::ranges::replace(word, '-', '_');
  return word;
}

std::string spell(OptionStyle style, std::string_view name, std::string_view value) {
  std::string words = spell(style, name);
  if (style == OptionStyle::fields) return words.append("=").append(value);
  return value == "true" ? words : words.append(" ").append(shell_word(value));
}

std::string spell(OptionStyle style, std::string_view name, std::size_t value) {
  return spell(style, name, std::to_string(value));
}

std::string spell_oversubscribe(OptionStyle style) {
  return (style == OptionStyle::flags ? "rankfit's " : "") + spell(style, "oversubscribe");
}

std::string spell_policy(OptionStyle style, CpuPolicy policy) {
  const bool widens = policy == CpuPolicy::widen;
  if (style == OptionStyle::fields) return spell(style, "cpu-policy", widens ? "widen" : "divide");
  return widens ? "--cpus all" : "run without --keep-cpus (or simulate --divide)";
}

std::vector<std::string> as_flags(std::span<const OptionSetting> settings) {
  std::vector<std::string> flags;
  flags.reserve(settings.size());
  for (const auto& [name, value] : settings)
    flags.push_back(spell(OptionStyle::flags, name, value));
  return flags;
}

}  // namespace rankfit
