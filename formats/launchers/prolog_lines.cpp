#include "formats/launchers/prolog_lines.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace rankfit {

std::string prolog_exports(const EnvironmentChanges& changes) {
  constexpr std::size_t longest_line = 4000;  // Older Slurms read 4,096 bytes at a time.
  std::string lines;
  for (const auto& [name, value] : changes.variables) {
    const std::string line = value ? fmt::format("export {}={}", name, *value) : "unset " + name;
    if (line.size() > longest_line || printable(line) != line)
      refuse("{} is too long for a prolog to set, or holds control characters", name);
    lines += line + '\n';
  }
  return lines;
}

std::string prolog_prints(std::string_view text) {
  constexpr std::size_t longest_text = 3000;
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    lines += fmt::format("print {}\n", printable(line).substr(0, longest_text));
  }
  return lines;
}

}  // namespace rankfit
