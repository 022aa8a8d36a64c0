#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace rankfit {

/// The FNV-1a hash, which unlike std::hash is the same in every process and build.
inline std::uint64_t digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
  return hash;
}

inline std::string hex_digest(std::string_view text) {
  return fmt::format("{:016x}", digest(text));
}

}  // namespace rankfit
