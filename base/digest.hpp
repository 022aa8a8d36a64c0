#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace rankfit {

/// 16 hexadecimal digits that stand for `text`. They are its FNV-1a hash, so every build agrees.
inline std::string hex_digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace rankfit
