#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rankfit {

/// Environment variables as a value, so that what reads them is a pure function.
using Environment = std::map<std::string, std::string, std::less<>>;

inline std::optional<std::string_view> lookup(const Environment& environment,
                                              std::string_view name) {
  const auto variable = environment.find(name);
  if (variable == environment.end()) return std::nullopt;
  return variable->second;
}

}  // namespace rankfit
