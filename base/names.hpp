#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

#include "base/text.hpp"

namespace rankfit {

/// "n1, n2 and 7 more", for a message.
inline std::string some_names(std::span<const std::string> names, std::size_t most = 8) {
  const std::size_t named = std::min(names.size(), most);
  std::string list;
  for (const std::string& name : names.first(named)) add_item(list, ", ", printable(name));
  return named == names.size() ? list : fmt::format("{} and {} more", list, names.size() - named);
}

}  // namespace rankfit
