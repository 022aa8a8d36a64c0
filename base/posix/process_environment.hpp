#pragma once

#include <unistd.h>

#include "base/environment.hpp"

namespace rankfit {

/// Adds "NAME=VALUE". As for getenv, the first entry with a name counts.
inline void add_entry(Environment& environment, std::string_view entry) {
  const std::size_t equals = entry.find('=');
  if (equals != entry.npos) environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
}

inline Environment process_environment() {
  Environment environment;
  for (char** entry = ::environ; entry != nullptr && *entry != nullptr; ++entry) {
    add_entry(environment, *entry);
  }
  return environment;
}

}  // namespace rankfit
