#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace rankfit {

/// A value of a YAML document. An alias shares the value that it names.
struct YamlValue {
  enum class Kind { null, text, list, map };
  using Pointer = std::shared_ptr<const YamlValue>;

  Kind kind = Kind::null;
  int line = 0;
  bool in_brackets = false;  ///< written as [a, b] or {a: b}
  std::string text;
  std::vector<Pointer> items;
  std::vector<std::pair<Pointer, Pointer>> entries;  ///< in order, and with any repeated key
  int depth = 0;                                     ///< how many levels of values it holds
};

struct YamlSyntaxError : std::runtime_error {
  YamlSyntaxError(int number, const std::string& cause) : runtime_error(cause), line(number) {}

  int line;
};

/// The documents of the text that are not empty.
std::vector<YamlValue::Pointer> parse_yaml(const std::string& text);

}  // namespace rankfit
