#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

#include "base/text.hpp"

namespace rankfit {

/// "n1, n2 and 7 more", for a message.
inline std::string some_names(std::span<const std::string> names) {
  const std::size_t named = std::min<std::size_t>(names.size(), 8);
  std::string list;
  for (const std::string& name : names.first(named)) add_item(list, ", ", printable(name));
  return named == names.size() ? list : fmt::format("{} and {} more", list, names.size() - named);
}

}  // namespace rankfit
