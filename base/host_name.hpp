#pragma once

#include <algorithm>
#include <string_view>

namespace rankfit {

inline bool is_ipv4(std::string_view name) {
  return std::ranges::count(name, '.') == 3 && name.find_first_not_of("0123456789.") == name.npos;
}

/// The dots of an IPv4 address start no domain.
inline std::string_view without_domain(std::string_view name) {
  return is_ipv4(name) ? name : name.substr(0, name.find('.'));
}

}  // namespace rankfit
